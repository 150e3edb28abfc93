#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

void exercise(std::ostream& out) {
  // Long enough for the threads to take turns in the middle of their loops.
  const int rounds = 3000 + draw(100);
  std::atomic<int64_t> counted{0};
  std::mutex guard;
  std::recursive_mutex again;
  std::shared_mutex readers;
  int64_t guarded = 0;
  std::vector<std::thread> threads;
  for (int i = 0; i < 3; ++i) {
    threads.emplace_back(
        [&](int step, int64_t& total) {
          for (int round = 0; round < rounds; ++round) {
            counted += step;
            const std::scoped_lock both(guard, again);
            const std::lock_guard<std::recursive_mutex> twice(again);
            const std::shared_lock<std::shared_mutex> reading(readers);
            total = total + step;
          }
        },
        i + 1, std::ref(guarded));
  }
  SEE(threads[0].get_id() != std::this_thread::get_id());
  for (std::thread& each : threads) each.join();
  SEE(counted.load()), SEE(guarded), SEE(threads[0].joinable());

  std::condition_variable changed;
  int turn = 0;
  std::thread answerer([&] {
    std::unique_lock<std::mutex> held(guard);
    changed.wait(held, [&] { return turn == 1; });
    turn = 2, changed.notify_all();
  });
  {
    std::unique_lock<std::mutex> held(guard);
    SEE(changed.wait_for(held, 1ms, [&] { return turn == 2; }));
    turn = 1, changed.notify_one();
    changed.wait(held, [&] { return turn == 2; });
  }
  answerer.join();

  // A thread that only spins must let the other run.
  std::atomic<bool> is_set{false};
  std::thread setter([&] { std::this_thread::sleep_for(1ms), is_set = true; });
  while (!is_set) {
  }
  setter.join();

  std::promise<int> promised;
  auto doubled = std::async(
      std::launch::async, [](std::future<int> given) { return 2 * given.get(); },
      promised.get_future());
  promised.set_value(rounds);
  SEE(doubled.get()), SEE(doubled.valid());
  auto failing = std::async([] { throw std::out_of_range("far"); });
  try {
    failing.get();
  } catch (const std::logic_error& caught) {
    SEE(caught.what());
  }
  std::packaged_task<int(int)> task([](int value) { return value + 1; });
  auto result = task.get_future();
  task(4);
  SEE(result.get());
}

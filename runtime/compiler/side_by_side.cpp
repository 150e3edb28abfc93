#include "runtime/compiler/side_by_side.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace cubinet::detail {

void run_side_by_side(const BuildContext& context, const std::vector<BuildTask>& tasks) {
  std::atomic<bool> stopped = false;
  std::mutex mutex;
  std::vector<std::string> warnings;
  BuildContext shared = context;
  shared.poll = [&] {
    if (stopped) throw Error("the build was stopped");
  };
  shared.warn = [&](const std::string& warning) {
    const std::lock_guard lock(mutex);
    warnings.push_back(warning);
  };

  std::vector<std::packaged_task<void(const BuildContext&)>> queue(tasks.begin(), tasks.end());
  std::vector<std::future<void>> outcomes;
  for (auto& task : queue) outcomes.push_back(task.get_future());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < queue.size() && !stopped; i = next++) queue[i](shared);
  };
  std::vector<std::jthread> threads;
  try {
    while (threads.size() < std::min<std::size_t>(tasks.size(), usable_cores())) {
      threads.emplace_back(work);
    }
    for (auto& outcome : outcomes) {
      while (outcome.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
        context.poll();
      outcome.get();
      context.poll();
    }
  } catch (...) {
    stopped = true;
    throw;
  }
  for (const auto& warning : warnings) context.warn(warning);
}

}  // namespace cubinet::detail

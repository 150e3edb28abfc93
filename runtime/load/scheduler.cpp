#include "runtime/load/scheduler.hpp"

#include <atomic>
#include <future>
#include <map>
#include <thread>

#include "runtime/base/blockers.hpp"
#include "runtime/base/platform/limits.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// Enough for most kernel passes to show the errors that only they can find.
constexpr std::chrono::seconds patience_after_failure(5);

struct TaskStopped : std::exception {};

bool is_a_gap(const Blocker& blocker) {
  return blocker.fault == Fault::cubinet && !blocker.is_certain;
}

/// Throws the blockers of all the tasks together or, if there are none, the earliest error.
void throw_failures(const std::vector<Task>& tasks,
                    const std::vector<std::exception_ptr>& failures) {
  std::multimap<std::size_t, std::exception_ptr> ranked;
  for (std::size_t i = 0; i < tasks.size(); ++i) ranked.emplace(tasks[i].rank, failures[i]);
  Blocked all;
  bool is_blocked = false;
  std::exception_ptr other;
  for (const auto& [rank, failure] : ranked) {
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const Blocked& one) {
      is_blocked = true;
      all.blockers.insert(all.blockers.end(), one.blockers.begin(), one.blockers.end());
      if (!contains(all.whole_log, one.whole_log)) all.whole_log += one.whole_log;
    } catch (...) {
      if (!other) other = failure;
    }
  }
  if (is_blocked) report_blockers(all.blockers, all.whole_log);
  if (other) std::rethrow_exception(other);
}

}  // namespace

void run_side_by_side(const LoadContext& context, const std::vector<Task>& tasks) {
  std::atomic<bool> is_blocked = false;
  std::atomic<bool> stops_slow = false;
  std::atomic<bool> stops_all = false;
  std::mutex mutex;
  std::vector<std::string> warnings;
  std::vector<std::exception_ptr> failures(tasks.size());

  const auto run = [&](const Task& task) -> std::exception_ptr {
    LoadContext own = context;
    own.poll = [&] {
      if (stops_all || (task.is_slow && stops_slow)) throw TaskStopped();
    };
    own.warn = [&](const std::string& warning) {
      const std::lock_guard lock(mutex);
      warnings.push_back(warning);
    };
    try {
      own.poll();
      task.run(own);
      return nullptr;
    } catch (const Blocked& failure) {
      is_blocked = true;
      if (context.stops_at_a_gap && !task.is_slow &&
          std::ranges::all_of(failure.blockers, is_a_gap))
        stops_all = true;
      return std::current_exception();
    } catch (const TaskStopped&) {
      return nullptr;
    } catch (...) {
      stops_all = true;
      return std::current_exception();
    }
  };
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < tasks.size(); i = next++) failures[i] = run(tasks[i]);
  };

  std::vector<std::future<void>> threads;
  try {
    for (auto count = std::min<std::size_t>(tasks.size(), compile_limit()); count > 0; --count)
      threads.push_back(std::async(std::launch::async, work));
    auto last_hope = std::chrono::steady_clock::now();
    for (const auto& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        const auto now = std::chrono::steady_clock::now();
        if (!is_blocked) last_hope = now;
        stops_slow = now - last_hope > patience_after_failure;
        context.poll();
      }
    }
    context.poll();
  } catch (...) {
    stops_all = true;
    throw;
  }
  for (auto& thread : threads) thread.get();
  throw_failures(tasks, failures);
  for (const auto& warning : warnings) context.warn(warning);
}

}  // namespace cubinet::detail

#include "cache/compile_lock.hpp"

#include <thread>

namespace cubinet::detail {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

CompileLock::CompileLock(const Path& file, const std::function<void()>& poll,
                         std::chrono::milliseconds stuck_after)
    : file_(file), lock_(file) {
  // Only a change of the time stamp is trusted, not its value: the holder may have another clock.
  std::filesystem::file_time_type stamp;
  auto changed = Clock::now();
  auto attempt = lock_.try_acquire();
  for (; attempt == FileLock::Attempt::busy; attempt = lock_.try_acquire()) {
    std::error_code ignored;
    if (const auto latest = std::filesystem::last_write_time(file, ignored); latest != stamp) {
      stamp = latest;
      changed = Clock::now();
    }
    if (Clock::now() - changed > stuck_after) return;
    poll();
    std::this_thread::sleep_for(10ms);
  }
  held_ = attempt == FileLock::Attempt::acquired;
}

void CompileLock::renew() {
  if (!held_ || Clock::now() - shown_ < 500ms) return;
  shown_ = Clock::now();
  std::error_code ignored;
  std::filesystem::last_write_time(file_, std::filesystem::file_time_type::clock::now(), ignored);
}

}  // namespace cubinet::detail

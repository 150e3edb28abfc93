#pragma once

#include <chrono>
#include <functional>

#include "cache/tier.hpp"
#include "runtime/base/platform/file_lock.hpp"

namespace cubinet::detail {

/// Lets one of many threads and processes compile a key while the others wait. It only saves work:
/// where locks do not function, or the holder shows no sign of life, the caller goes on without it.
class CompileLock final : public Lease {
 public:
  /// Waits, calling `poll`, which may throw.
  CompileLock(const Path& file, const std::function<void()>& poll,
              std::chrono::milliseconds stuck_after = std::chrono::seconds(10));

  void renew() override;

 private:
  Path file_;
  FileLock lock_;
  bool held_ = false;
  std::chrono::steady_clock::time_point shown_ = std::chrono::steady_clock::now();
};

}  // namespace cubinet::detail

#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/base/platform/process.hpp"
#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

inline constexpr const char* clang_worker = "cubinet-clang";
/// It has the workers' programs, and Clang's sysroot.
Path workers_folder();

/// Runs jobs in worker processes, which start on demand, are reused, and exit when idle. A worker
/// is reused only between jobs that are known to leave nothing behind in NVRTC.
class WorkerPool {
 public:
  /// Gets any result that is `under_way`. It may get one twice.
  using Listener = std::function<void(const JobResult&)>;

  /// Throws `CompileError` if two workers in turn crash, or if it takes more than `timeout`
  /// seconds. If `poll` throws, the worker is killed. Calls from several threads run side by side,
  /// up to the whole process's `compile_limit()`. Once `is_wanted` gives false, the worker is
  /// killed too, and the result's status is `unwanted`.
  JobResult run(const Path& library, const Job& job, double timeout,
                const std::function<void()>& poll, const std::function<bool()>& is_wanted = nullptr,
                const Listener& listener = nullptr);

  /// What all its jobs have taken, not counting their waits for a core.
  [[nodiscard]] double seconds() const { return seconds_; }

  /// For work that may be queued without bound: no more callers hold a result than may compile.
  static std::shared_ptr<void> wait_for_a_core(const std::function<void()>& poll);

 private:
  /// NVRTC's library, the `MAX_JOBS` that the worker inherited, and whether it is for jobs that
  /// have a head. Their memory must lie where it did in the worker that precompiled it. Last is the
  /// head that Clang's worker has read, which is then the only one that it serves.
  using Kind = std::tuple<Path, unsigned, bool, std::string>;

  std::unique_ptr<ChildProcess> take_idle(const Kind& kind);
  /// Makes room for a new one, so that idle workers do not take the count past the limit.
  void make_room();

  std::atomic<unsigned> busy_ = 0;
  std::atomic<double> seconds_ = 0;
  std::mutex mutex_;
  std::multimap<Kind, std::unique_ptr<ChildProcess>> idle_;
};

}  // namespace cubinet::detail

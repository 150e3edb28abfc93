#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/compiler/job.hpp"
#include "runtime/platform/process.hpp"

namespace cubinet::detail {

/// Runs jobs in worker processes, which start on demand, are reused, and exit when idle.
class WorkerPool {
 public:
  /// Throws `CompileError` if the worker crashes or takes more than `timeout` seconds. If `poll`
  /// throws, the worker is killed. Calls from several threads run side by side.
  JobResult run(const Path& library, const Job& job, double timeout,
                const std::function<void()>& poll);

  /// For work that may be queued without bound: no more callers hold a result than there are cores.
  std::shared_ptr<void> wait_for_a_core(const std::function<void()>& poll);

 private:
  std::unique_ptr<ChildProcess> take_idle(const Path& library);

  std::mutex mutex_;
  std::condition_variable core_freed_;
  unsigned free_cores_ = usable_cores();
  std::multimap<Path, std::unique_ptr<ChildProcess>> idle_;
};

}  // namespace cubinet::detail

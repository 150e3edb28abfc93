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

/// The first of these turn off three of the optimiser's passes. One deletes a call whose result is
/// its own argument, as `*this` is, if that serves only to compute an address. One moves a load
/// past a store to the same place. The third gives the memory of a local variable to another while
/// it still lives. The last two keep it from inlining as it would for a GPU, which takes minutes
/// where many template instances each log or build a string. NVRTC keeps all for the rest of its
/// process.
inline constexpr auto host_code_options = std::to_array<std::string_view>(
    {"-Xnvvm=-Xopt", "-Xnvvm=-do-scev-cgp=0", "-Xnvvm=-Xopt", "-Xnvvm=-disable-ProcessRestrictPass",
     "-Xnvvm=-Xllc", "-Xnvvm=-no-stack-coloring", "-Xnvvm=-Xopt", "-Xnvvm=-inline-budget=50",
     "-Xnvvm=-Xopt", "-Xnvvm=-inline-total-budget=50000"});

/// More of that kind. When the optimiser splits two local structs, it makes an assignment between
/// their bases overwrite a member that lies in the base's padding. Without it a pass takes longer.
inline constexpr auto whole_struct_options =
    std::to_array<std::string_view>({"-Xnvvm=-Xopt", "-Xnvvm=-sroa-size-limit=0"});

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

  /// For work that may be queued without bound: no more callers hold a result than may compile.
  static std::shared_ptr<void> wait_for_a_core(const std::function<void()>& poll);

 private:
  /// NVRTC's library, the `MAX_JOBS` that the worker inherited, and how many of the options that
  /// NVRTC keeps it has been given.
  using Kind = std::tuple<Path, unsigned, std::ptrdiff_t>;

  std::unique_ptr<ChildProcess> take_idle(const Kind& kind);
  /// Makes room for a new one, so that idle workers do not take the count past the limit.
  void make_room();

  std::atomic<unsigned> busy_ = 0;
  std::mutex mutex_;
  std::multimap<Kind, std::unique_ptr<ChildProcess>> idle_;
};

}  // namespace cubinet::detail

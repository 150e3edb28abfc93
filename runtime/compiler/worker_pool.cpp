#include "runtime/compiler/worker_pool.hpp"

#include <cubinet/errors.hpp>
#include <sstream>

#include "runtime/platform/libraries.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds poll_interval(20);

std::unique_ptr<ChildProcess> start_worker(const Path& library) {
  const Path own = own_binary().parent_path();
  const std::string name = concat("cubinet-worker", cuda_layout().executable_suffix);
  // Beside the Python module or in a build tree; from an installed library; from an installed tool.
  for (const Path& folder : {own, own / "cubinet", own / CUBINET_WORKER_FOLDER_FROM_BIN}) {
    if (!is_file(folder / name)) continue;
    try {
      return std::make_unique<ChildProcess>(folder / name, to_text(library));
    } catch (const std::system_error& error) {
      throw ToolchainError(concat(error.what(), ".\nCheck that this user may run it."));
    }
  }
  throw ToolchainError(concat(name, " is missing from ", to_text(own), ".\nReinstall cubinet."));
}

[[noreturn]] void report_timeout(double timeout) {
  std::ostringstream seconds;
  seconds.imbue(std::locale::classic());
  seconds << timeout;
  throw CompileError(concat("the compiler passed its time limit of ", seconds.str(),
                            " s and was stopped.\nSet CUBINET_COMPILE_TIMEOUT to more seconds, or "
                            "compile fewer kernels at once."));
}

}  // namespace

JobResult WorkerPool::run(const Path& library, const Job& job, double timeout,
                          const std::function<void()>& poll) {
  const std::string request = encode(job);
  const auto start = Clock::now();
  std::string reply;
  const auto await = [&](ChildProcess& worker) {
    for (;;) {
      const Received received = worker.receive(reply, poll_interval);
      if (received != Received::nothing_yet) return received == Received::message;
      if (std::chrono::duration<double>(Clock::now() - start).count() > timeout)
        report_timeout(timeout);
      poll();
    }
  };
  const auto accepts = [&](ChildProcess& worker) { return worker.send(request) && await(worker); };

  // An idle worker may exit at any moment. Until it has acknowledged the job, that is no crash.
  auto worker = take_idle(library);
  while (worker && !accepts(*worker)) worker = take_idle(library);
  bool accepted = worker != nullptr;
  if (!accepted) {
    worker = start_worker(library);
    accepted = accepts(*worker);
  }
  if (!accepted || !await(*worker)) {
    throw CompileError(concat("the compiler crashed (", worker->describe_end(),
                              ").\nIf memory did not run out, simplify the source or try another "
                              "NVRTC than ",
                              to_text(library), '.'));
  }
  JobResult result = decode_job_result(reply);
  const std::lock_guard lock(mutex_);
  idle_.emplace(library, std::move(worker));
  return result;
}

std::shared_ptr<void> WorkerPool::wait_for_a_core(const std::function<void()>& poll) {
  for (;; poll()) {
    std::unique_lock lock(mutex_);
    if (!core_freed_.wait_for(lock, poll_interval, [&] { return free_cores_ > 0; })) continue;
    --free_cores_;
    break;
  }
  return {nullptr, [this](void*) {
            const std::lock_guard lock(mutex_);
            ++free_cores_;
            core_freed_.notify_one();
          }};
}

std::unique_ptr<ChildProcess> WorkerPool::take_idle(const Path& library) {
  const std::lock_guard lock(mutex_);
  std::erase_if(idle_, [](const auto& entry) { return entry.second->inherited(); });
  auto node = idle_.extract(library);
  return node ? std::move(node.mapped()) : nullptr;
}

}  // namespace cubinet::detail

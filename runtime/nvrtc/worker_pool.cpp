#include "runtime/nvrtc/worker_pool.hpp"

#include <cubinet/errors.hpp>
#include <sstream>

#include "runtime/base/on_exit.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/platform/limits.hpp"
#include "runtime/base/text.hpp"
#include "runtime/nvrtc/turnstile.hpp"

namespace cubinet::detail {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds poll_interval(20);

std::unique_ptr<ChildProcess> start_worker(const Job& job, const Path& library) {
  const Path program = workers_folder() / concat(job.is_clangs() ? clang_worker : "cubinet-worker",
                                                 cuda_layout().executable_suffix);
  if (!is_file(program)) {
    throw ToolchainError(concat(to_text(program.filename()), " is missing from ",
                                to_text(program.parent_path()), ".\nReinstall cubinet."));
  }
  try {
    return std::make_unique<ChildProcess>(program, to_text(library), !job.head.empty());
  } catch (const std::system_error& error) {
    throw ToolchainError(concat(error.what(), ".\nCheck that this user may run it."));
  }
}

[[noreturn]] void report_timeout(double timeout) {
  std::ostringstream seconds;
  seconds.imbue(std::locale::classic());
  seconds << timeout;
  throw CompileError(concat("the compiler passed its time limit of ", seconds.str(),
                            " s and was stopped.\nSet CUBINET_COMPILE_TIMEOUT to more seconds, or "
                            "compile fewer kernels at once."));
}

/// Some options, such as `-G` and `-Ofc`, change how NVRTC compiles for the rest of its process.
/// Those that start like these were tried, and do not. Any other gets a worker to itself.
constexpr auto traceless_options = std::to_array<std::string_view>({
    "-D",
    "--device-as-default-execution-space",
    "--device-int128",
    "--extra-device-vectorization",
    "--fmad=",
    "--ftz=",
    "--generate-line-info",
    "--gpu-architecture=",
    "--include-path=",
    "--maxrregcount=",
    "--minimal",
    "--prec-",
    "--ptxas-options=--entry=",
    "--ptxas-options=-O",
    "--ptxas-options=-v",
    "--relocatable-device-code=",
    "--restrict",
    "--std=",
    "--use_fast_math",
});

bool may_share_a_worker(const Job& job, const Path& library) {
  // With line information a cubin holds its PTX, whose calls NVRTC 12 numbers across compiles.
  const std::string options = join(job.options, " ");
  if (contains(to_text(library.filename()), "12") && contains(options, "--generate-line-info") &&
      contains(options, "--gpu-architecture=sm_"))
    return false;
  return std::all_of(job.options.begin(), job.options.end(), [](const std::string& option) {
    return starts_with_one_of(option, traceless_options);
  });
}

/// Past the front end, NVRTC gives up in the middle of its work.
bool ended_in_order(const JobResult& result) {
  return result.status == JobResult::Status::compiled ||
         (contains(result.log, "detected in the compilation of") &&
          !contains(result.log, "internal error"));
}

}  // namespace

Path workers_folder() {
  Path own = own_binary().parent_path();
  // Beside the Python module or in a build tree; from an installed library; from an installed tool.
  for (const Path& folder : {own, own / "cubinet", own / CUBINET_WORKER_FOLDER_FROM_BIN}) {
    if (is_file(folder / concat("cubinet-worker", cuda_layout().executable_suffix))) return folder;
  }
  return own;
}

JobResult WorkerPool::run(const Path& library, const Job& job, double timeout,
                          const std::function<void()>& poll, const std::function<bool()>& is_wanted,
                          const Listener& listener) {
  static Turnstile compiles;
  const auto turn = compiles.enter(poll);
  bool is_given_up = is_wanted && !is_wanted();
  if (is_given_up) return {JobResult::Status::unwanted, {}};
  ++busy_;
  const auto start = Clock::now();
  const OnExit counted([&] {
    --busy_;
    seconds_ += std::chrono::duration<double>(Clock::now() - start).count();
  });
  const std::string request = encode(job);
  std::string reply;
  const auto await = [&](ChildProcess& worker) {
    for (;;) {
      const Received received = worker.receive(reply, poll_interval);
      if (received != Received::nothing_yet) return received == Received::message;
      if (std::chrono::duration<double>(Clock::now() - start).count() > timeout)
        report_timeout(timeout);
      poll();
      is_given_up = is_wanted && !is_wanted();
      if (is_given_up) return false;
    }
  };
  const auto accepts = [&](ChildProcess& worker) { return worker.send(request) && await(worker); };

  // An idle worker may exit at any moment. Until it has acknowledged the job, that is no crash.
  const Kind kind(library, jobs_setting().value_or(0), !job.head.empty(),
                  job.is_clangs() ? job.head : "");
  const bool shares = job.is_clangs() || may_share_a_worker(job, library);
  std::unique_ptr<ChildProcess> worker;
  JobResult result;
  const auto gets_an_answer = [&] {
    worker = shares ? take_idle(kind) : nullptr;
    while (worker && !accepts(*worker) && !is_given_up) worker = take_idle(kind);
    if (!worker) {
      make_room();
      worker = start_worker(job, library);
      if (!accepts(*worker)) return false;
    }
    while (!is_given_up && await(*worker)) {
      result = decode_job_result(reply);
      if (result.status != JobResult::Status::under_way) return true;
      if (listener) listener(result);
    }
    return false;
  };
  // Something else may have killed it, as when memory was short, so it gets one more try.
  for (int tries = 1; !gets_an_answer(); ++tries) {
    if (is_given_up) return {JobResult::Status::unwanted, {}};
    if (tries < 2) continue;
    throw CompileError(concat("the compiler crashed (", worker->describe_end(),
                              ").\nIf memory did not run out, simplify the source",
                              job.is_clangs() ? ", and please report it"
                                              : " or try another NVRTC than " + to_text(library),
                              '.'));
  }
  if (shares &&
      (job.is_clangs() ? result.status == JobResult::Status::compiled : ended_in_order(result))) {
    const std::lock_guard lock(mutex_);
    idle_.emplace(kind, std::move(worker));
  }
  return result;
}

std::shared_ptr<void> WorkerPool::wait_for_a_core(const std::function<void()>& poll) {
  static Turnstile queued_work;
  return queued_work.enter(poll);
}

std::unique_ptr<ChildProcess> WorkerPool::take_idle(const Kind& kind) {
  const std::lock_guard lock(mutex_);
  std::erase_if(idle_, [](const auto& entry) { return entry.second->inherited(); });
  auto node = idle_.extract(kind);
  return node ? std::move(node.mapped()) : nullptr;
}

void WorkerPool::make_room() {
  const std::lock_guard lock(mutex_);
  if (!idle_.empty() && idle_.size() + busy_ > compile_limit()) idle_.erase(idle_.begin());
}

}  // namespace cubinet::detail

#include "runtime/compile/run_report.hpp"

#include <chrono>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// The names of the user's files, and of the macros that they are given, start with `@`.
std::string source_with_headers(const Job& job) {
  std::string text = job.source;
  for (const auto& [name, header] : job.headers) {
    if (name.starts_with('@') || job.kind == Job::Kind::link)
      text += concat("\n\n// ======== ", name, '\n', header);
  }
  return text;
}

}  // namespace

JobResult run_and_report(const CompileContext& context, const Path& library, const Job& job,
                         int number, const std::function<bool()>& is_wanted,
                         const WorkerPool::Listener& listener) {
  // Before the run, which may crash or hang.
  if (!context.dump.empty()) {
    dump(context, concat(number, ".cu"), source_with_headers(job));
    dump(context, concat(number, ".flags"), join(job.options, "\n") + '\n');
  }
  const auto start = std::chrono::steady_clock::now();
  JobResult result =
      context.workers->run(library, job, context.timeout, context.poll, is_wanted, listener);
  if (context.log) {
    constexpr std::array outcomes{"succeeded", "failed", "failed", "was stopped, as not needed,",
                                  "did not know the target"};
    const auto time = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
    context.log(concat("run ", number, ' ', outcomes.at(static_cast<std::size_t>(result.status)),
                       " after ", time, " ms"));
  }
  dump(context, concat(number, ".log"), result.log);
  const std::string& ptx = job.kind == Job::Kind::device_ptx ? result.cubin : result.ptx;
  if (!ptx.empty()) dump(context, concat(number, ".ptx"), ptx);
  return result;
}

void dump(const CompileContext& context, const std::string& name, std::string_view text) try {
  if (context.dump.empty()) return;
  std::filesystem::create_directories(context.dump);
  write_by_rename(context.dump / to_path(name), text);
} catch (const std::system_error& error) {
  context.warn(concat("cannot write to ", to_text(context.dump.parent_path()), ": ",
                      error.code().message(), ". Set CUBINET_DUMP to a writable folder."));
}

}  // namespace cubinet::detail

#include "runtime/compile/compilation.hpp"

#include "runtime/base/text.hpp"
#include "runtime/compile/remedies.hpp"
#include "runtime/compile/run_report.hpp"
#include "runtime/diagnosis/diagnostics.hpp"
#include "runtime/source/macro_includes.hpp"

namespace cubinet::detail {

Compilation::Compilation(CompileContext context, Unit unit)
    : context_(std::move(context)), known_(std::move(unit)) {
  SourceTree& tree = known_.unit.tree;
  if (const Fields requests = likely_requests(tree); !requests.empty())
    tree = tree.completed(requests);
}

JobResult Compilation::run_job(const Job& job, const std::function<bool()>& is_wanted) {
  const Toolchain& toolchain = *context_.toolchain;
  JobResult result = run_and_report(context_, toolchain.library, job, ++runs_, is_wanted);
  if (result.status == JobResult::Status::bad_toolchain) {
    throw ToolchainError(
        concat("cannot compile with ", to_text(toolchain.library), ": ", result.log,
               ".\nInstall another NVRTC (the extras cubinet[cu12] and cubinet[cu13] "
               "bring one), or name one in CUBINET_NVRTC."));
  }
  return result;
}

JobResult Compilation::run(const Pass& pass) {
  return run_job(nvrtc_job(context_, pass, known_).job, pass.is_wanted);
}

JobResult Compilation::run_bare(std::string source, Fields options) {
  Job job = bare_nvrtc_job(context_, known_.unit);
  job.source = std::move(source);
  job.options = std::move(options);
  return run_job(job, nullptr);
}

JobResult Compilation::attempt(Pass pass) {
  Remedies remedies(context_, known_, pass, [this](const Pass& other) { return run(other); });
  for (;;) {
    auto [job, omissions] = nvrtc_job(context_, pass, known_);
    JobResult result = run_job(job, pass.is_wanted);
    const Retry why = remedies.apply_to(result, std::move(omissions));
    if (!why) return result;
    if (context_.log) context_.log("it runs again, since " + *why);
  }
}

JobResult Compilation::complete(Pass pass) {
  JobResult result = attempt(std::move(pass));
  if (!has_compiled(result)) fail(result);
  return result;
}

Lessons Compilation::lessons() const {
  Lessons all = known_.lessons;
  for (const auto& learned : unit().tree.learned()) all.includes.push_back(learned.request);
  return all;
}

void Compilation::adopt(const Lessons& lessons) {
  known_.lessons = lessons;
  known_.unit.tree = unit().tree.completed(std::exchange(known_.lessons.includes, {}));
  for (const std::string& name : lessons.operators) {
    known_.operators.want_those_in(name);
    known_.on_demand.want_however_qualified(name);
  }
}

void Compilation::fail(const JobResult& result) const {
  report_failure(result.log, unit().tree, *context_.toolchain);
}

}  // namespace cubinet::detail

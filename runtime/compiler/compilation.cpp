#include "runtime/compiler/compilation.hpp"

#include "runtime/compiler/compiler_log.hpp"
#include "runtime/compiler/diagnostics.hpp"
#include "runtime/compiler/lean_prelude.hpp"
#include "runtime/compiler/stand_ins.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {

namespace {

/// On Windows, NVRTC reads a path in the system's code page, which may lack a user's name. So such
/// a path is given from within the toolchain's own folder.
void add_header_folders(const Toolchain& toolchain, Job& job) {
  if (!is_ascii(to_text(toolchain.root()))) job.folder = to_text(toolchain.root());
  for (const Path& folder : toolchain.include_dirs) {
    job.options.push_back(
        "--include-path=" +
        to_text(job.folder.empty() ? folder : folder.lexically_relative(toolchain.root())));
  }
}

}  // namespace

JobResult Compilation::run_once(const Pass& pass, const Poll& watch) {
  const Toolchain& toolchain = *context_.toolchain;
  Job job;
  job.builtins = to_text(toolchain.builtins);
  job.capability = context_.target.capability;
  // The user's macros come after the prelude, so that `-Dcount=4` cannot break it.
  job.source = concat("#include <cubinet/prelude.h>\n",
                      repairer_.repairs().empty() ? "" : "#include <cubinet/repairs.h>\n",
                      "#line 1 \"<defines>\"\n", unit_.flags.search.definitions,
                      "#include <assert.h>\n", render_roots(unit_.tree), pass.epilogue);
  job.options = pass.options;
  job.options.insert(job.options.end(), {"--device-as-default-execution-space", "--device-int128"});
  add_header_folders(toolchain, job);
  if (unit_.tree.mentions("cublas") || unit_.tree.mentions("CUBLAS"))
    job.options.emplace_back("-D__CUBINET_WANTS_CUBLAS");
  if (keeps_constants_) job.options.emplace_back("-D__CUBINET_KEEPS_CONSTANTS");
  if (has_own_definitions_) job.options.emplace_back("-D__CUBINET_OWN_DEFINITIONS");
  job.name_expressions = pass.name_expressions;
  Rewrites rewrites = pass.rewrites;
  rewrites.repairs = repairer_.repairs();
  job.headers = render_headers(unit_.tree, rewrites);
  operators_.want_those_in(job.source);
  while (files_read_for_operators_ < unit_.tree.files().size())
    operators_.want_those_in(unit_.tree.files()[files_read_for_operators_++].text);
  job.headers[concat("cubinet/", OperatorList::file)] = operators_.header();
  job.headers.merge(stand_in_headers(toolchain, unit_.tree));
  JobResult result = context_.workers->run(toolchain.library, job, context_.timeout, [&] {
    context_.poll();
    if (watch) watch();
  });
  if (result.status == JobResult::Status::bad_toolchain) {
    throw ToolchainError(
        concat("cannot compile with ", to_text(toolchain.library), ": ", result.log,
               ".\nInstall another NVRTC (the extras cubinet[cu12] and cubinet[cu13] "
               "bring one), or name one in CUBINET_NVRTC."));
  }
  return result;
}

JobResult Compilation::attempt(const Pass& pass, const Poll& watch) {
  const std::string more =
      concat(unit_.flags.search.definitions, pass.epilogue, join(pass.name_expressions, " "));
  if (!pass.rewrites.for_host && repairer_.repairs().empty() &&
      may_do_without_libraries(unit_.tree, more)) {
    Pass lean = pass;
    lean.options.emplace_back("-D__CUBINET_LEAN");
    if (context_.toolchain->release() >= 1204 && may_do_without_builtins(unit_.tree, more))
      lean.options.emplace_back("--minimal");
    if (JobResult result = run_once(lean, watch); result.status == JobResult::Status::compiled)
      return result;
  }
  for (;;) {
    JobResult result = run_once(pass, watch);
    // Only a pass that makes a cubin has dropped the host code.
    if (auto log =
            repairer_.misuse(result.log, result.cubin.empty() ? std::string_view() : result.ptx))
      return {JobResult::Status::failed, std::move(*log)};
    if (result.status == JobResult::Status::compiled || !learn_from(result, pass)) return result;
  }
}

bool Compilation::learn_from(const JobResult& failure, const Pass& pass) {
  const auto errors = read_errors(failure.log);
  const bool has_place = !errors.empty() && errors[0].place.line != 0;
  if (!has_place && !std::exchange(keeps_constants_, true)) return true;
  if (errors.empty()) return false;
  // The source may define a function that headers/glue.h otherwise supplies.
  if (pass.rewrites.for_host && contains(errors[0].message, "has already been defined") &&
      !std::exchange(has_own_definitions_, true)) {
    return true;
  }
  if (const auto missing = errors.back().missing_header()) return unit_.tree.learn(*missing);
  // A macro may have pasted an operator's name together.
  bool names_operator = false;
  for (const auto& error : errors) {
    for (const auto word : split(error.message, '"'))
      names_operator |= is_identifier(word) && operators_.want_those_in(word);
  }
  if (names_operator) return true;
  if (!contains(errors[0].message, "Unresolved extern function") &&
      !contains(errors[0].message, "Cannot take address of function")) {
    return repairer_.learn_from_errors(errors);
  }
  return repairer_.learn_from_function_tables(run_once(pass.to_ptx(target())).ptx);
}

void Compilation::fail(const JobResult& result) const {
  report_failure(result.log, unit_.tree, *context_.toolchain);
}

}  // namespace cubinet::detail

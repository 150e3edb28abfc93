#include "runtime/compile/compilation.hpp"

#include "runtime/base/text.hpp"
#include "runtime/compile/absent_headers.hpp"
#include "runtime/compile/lean_prelude.hpp"
#include "runtime/compile/predefined.hpp"
#include "runtime/compile/stand_ins.hpp"
#include "runtime/diagnosis/diagnostics.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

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

bool has_compiled(const JobResult& result) { return result.status == JobResult::Status::compiled; }

/// A family that the table lacks. Without it, a small library is left as NVRTC shows it.
constexpr const char* host_view = "host view";

}  // namespace

void Compilation::render(const Pass& pass, Job& job) {
  const Flags& flags = unit_.flags;
  const SourceTree& tree = unit_.tree;
  const Switches& withdrawn = adjustments_.withdrawn;
  Switches conditions = flags.switches;
  if (flags.relocatable) conditions.emplace("-rdc");
  if (pass.rewrites.for_host) conditions.emplace("host-pass");
  if (!pass.is_cuda) conditions.emplace("c++");
  Predefined predefined(std::move(conditions), withdrawn);

  Rewrites rewrites = pass.rewrites;
  rewrites.repairs = repairer_.repairs();
  rewrites.short_enums = rewrites.for_host && flags.switches.contains("-fshort-enums");
  rewrites.refuses_assembly = !withdrawn.contains("processor") &&
                              (tree.mentions("__x86_64") || tree.mentions("__aarch64__"));
  rewrites.spares_small_libraries = withdrawn.contains(host_view);
  rewrites.is_predefined = std::bind_front(&Predefined::claim, &predefined);
  job.headers = render_headers(tree, rewrites, flags.all_definitions());
  families_ = predefined.families();
  if (has_small_libraries(tree))
    families_[host_view] = {"the host's macros in the headers that test __CUDACC_RTC__"};

  job.headers["@predefined"] = predefined.definitions();
  const bool uses_gnu = std::any_of(job.headers.begin(), job.headers.end(), [](const auto& header) {
    return contains(header.second, "::__cubinet::gnu::");
  });
  for (const std::string& name : adjustments_.empty_headers) job.headers[name] = "\n";
  // The user's macros come after the prelude, so that `-Dcount=4` cannot break it.
  job.source = concat("#include <cubinet/prelude.h>\n",
                      repairer_.repairs().empty() ? "" : "#include <cubinet/repairs.h>\n",
                      uses_gnu ? "#include <cubinet/gnu.h>\n" : "",
                      "#include <@predefined>\n#include <@defines>\n#include <assert.h>\n",
                      render_roots(tree), pass.epilogue);
}

JobResult Compilation::run_once(const Pass& pass, const Poll& watch) {
  const Toolchain& toolchain = *context_.toolchain;
  Job job;
  job.builtins = to_text(toolchain.builtins);
  job.capability = context_.target.capability;
  render(pass, job);
  job.options = pass.options;
  job.options.insert(job.options.end(), {"--device-as-default-execution-space", "--device-int128"});
  add_header_folders(toolchain, job);
  if (unit_.tree.mentions("cublas") || unit_.tree.mentions("CUBLAS"))
    job.options.emplace_back("-D__CUBINET_WANTS_CUBLAS");
  if (adjustments_.keeps_constants) job.options.emplace_back("-D__CUBINET_KEEPS_CONSTANTS");
  if (adjustments_.has_own_definitions) job.options.emplace_back("-D__CUBINET_OWN_DEFINITIONS");
  if (!pass.is_cuda) job.options.emplace_back("-D__CUBINET_HOST_FILE");
  job.name_expressions = pass.name_expressions;
  operators_.want_those_in(job.source + job.headers.at("@defines"));
  while (files_read_for_operators_ < unit_.tree.files().size())
    operators_.want_those_in(unit_.tree.files()[files_read_for_operators_++].text);
  job.headers[concat("cubinet/", OperatorList::file)] = operators_.header();
  job.headers.merge(stand_in_headers(toolchain, unit_.tree));
  JobResult result = run_past_absent_headers(std::move(job), unit_.tree, [&](const Job& each) {
    return context_.workers->run(toolchain.library, each, context_.timeout, context_.poll, watch);
  });
  if (result.status == JobResult::Status::bad_toolchain) {
    throw ToolchainError(
        concat("cannot compile with ", to_text(toolchain.library), ": ", result.log,
               ".\nInstall another NVRTC (the extras cubinet[cu12] and cubinet[cu13] "
               "bring one), or name one in CUBINET_NVRTC."));
  }
  return result;
}

JobResult Compilation::run_with_repairs(const Pass& pass, const Poll& watch) {
  const std::string definitions = unit_.flags.all_definitions();
  const auto is_refused = [&](const JobResult& result) {
    review_ = review_annotations(result.log, unit_.tree, definitions, pass.rewrites.for_host);
    return !review_.refusals.empty();
  };
  const std::string more = concat(definitions, pass.epilogue, join(pass.name_expressions, " "));
  if (!pass.rewrites.for_host && repairer_.repairs().empty() &&
      may_do_without_libraries(unit_.tree, more)) {
    Pass lean = pass;
    lean.options.emplace_back("-D__CUBINET_LEAN");
    if (context_.toolchain->release() >= 1204 && may_do_without_builtins(unit_.tree, more))
      lean.options.emplace_back("--minimal");
    if (JobResult result = run_once(lean, watch); has_compiled(result) && !is_refused(result))
      return result;
  }
  for (;;) {
    JobResult result = run_once(pass, watch);
    if (is_refused(result)) return {JobResult::Status::failed, review_.refusals};
    // Only a pass that makes a cubin has dropped the host code.
    if (auto log =
            repairer_.misuse(result.log, result.cubin.empty() ? std::string_view() : result.ptx))
      return {JobResult::Status::failed, std::move(*log)};
    if (has_compiled(result) || !learn_from(result, pass)) return result;
  }
}

/// A source may use what cubinet lacks only where it has seen, say, `__x86_64__`, and have portable
/// code for any other machine.
std::optional<JobResult> Compilation::run_with_fewer_macros(const Pass& pass, const Poll& watch) {
  const auto families = families_;
  Switches& withdrawn = adjustments_.withdrawn;
  for (const auto& [family, names] : families) withdrawn.insert(family);
  JobResult best = run_with_repairs(pass, watch);
  if (!has_compiled(best)) {
    withdrawn.clear();
    return std::nullopt;
  }
  adjustments_.may_lack_intrinsics = true;
  AnnotationReview review = review_;
  std::vector<std::string> missed;
  for (const auto& [family, names] : families) {
    withdrawn.erase(family);
    if (JobResult result = run_with_repairs(pass, watch); has_compiled(result)) {
      best = std::move(result);
      review = review_;
    } else {
      withdrawn.insert(family);
      missed.insert(missed.end(), names.begin(), names.end());
    }
  }
  review_ = std::move(review);
  if (missed.empty()) return best;
  review_.warnings.push_back(concat(
      unit_.tree.files()[0].full_name(), " was compiled without ", join(missed, ", "),
      ", since cubinet cannot compile the code that this selects. Check that the source's other "
      "branch gives the same results."));
  return best;
}

JobResult Compilation::attempt(const Pass& pass, const Poll& watch) {
  std::string refusals;
  for (const std::string& flag : unit_.flags.switches) {
    if (pass.rewrites.for_host && is_refused_switch(flag))
      refusals += concat("error: cubinet does not support the flag ", flag, '\n');
  }
  if (!refusals.empty()) return {JobResult::Status::failed, refusals};

  JobResult result = run_with_repairs(pass, watch);
  if (!has_compiled(result) && !adjustments_.is_settled && !families_.empty() &&
      review_.may_take_another_branch) {
    if (auto portable = run_with_fewer_macros(pass, watch)) result = std::move(*portable);
  }
  if (!has_compiled(result)) {
    result.log = explain_rewrites(result.log);
  } else if (!std::exchange(adjustments_.is_settled, true)) {
    for (const std::string& warning : review_.warnings) context_.warn(warning);
  }
  return result;
}

bool Compilation::learn_from(const JobResult& failure, const Pass& pass) {
  const auto errors = read_errors(failure.log);
  const bool has_place = !errors.empty() && errors[0].place.line != 0;
  if (!has_place && !std::exchange(adjustments_.keeps_constants, true)) return true;
  if (errors.empty()) return false;
  // The source may define a function that stand_ins/glue.h otherwise supplies.
  if (pass.rewrites.for_host && contains(errors[0].message, "has already been defined") &&
      !std::exchange(adjustments_.has_own_definitions, true)) {
    return true;
  }
  for (const auto& error : errors) {
    const std::string missing = error.missing_header().value_or("");
    const bool has_intrinsics = missing.ends_with("intrin.h") || missing.starts_with("arm_");
    if (has_intrinsics && adjustments_.may_lack_intrinsics)
      return adjustments_.empty_headers.insert(missing).second;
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

#include "runtime/compile/compilation.hpp"

#include "runtime/base/text.hpp"
#include "runtime/compile/cuda_headers.hpp"
#include "runtime/compile/lean_prelude.hpp"
#include "runtime/compile/library_prototypes.hpp"
#include "runtime/compile/predefined.hpp"
#include "runtime/compile/remedies.hpp"
#include "runtime/compile/run_report.hpp"
#include "runtime/compile/stand_ins.hpp"
#include "runtime/diagnosis/diagnostics.hpp"
#include "runtime/source/sequencing.hpp"

#include <array>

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

/// A family that the table lacks. Without it, a small library is left as NVRTC shows it.
constexpr const char* host_view = "host view";

}  // namespace

std::string Unit::virtual_target(Target gpu) const {
  std::string chosen = flags.targets.virtual_target_for(gpu);
  const auto has = [&](std::string_view word) {
    return contains(flags.search.definitions, word) || tree.mentions(word);
  };
  constexpr auto tests = std::to_array<std::string_view>(
      {"__CUDA_ARCH", "NV_IS_EXACTLY", "NV_PROVIDES", "NV_HAS_FEATURE", "PTX_ARCH", "nv::target"});
  const bool can_tell =
      !chosen.empty() &&
      (tree.has_macro_includes() || std::ranges::any_of(tests, has) || has_device_wide_cub(tree));
  return can_tell ? chosen : "";
}

void Compilation::render(const Pass& pass, Job& job) {
  const Flags& flags = unit_.flags;
  const SourceTree& tree = unit_.tree;
  const Switches& withdrawn = lessons_.withdrawn;
  Switches conditions = flags.switches;
  if (flags.relocatable) conditions.emplace("-rdc");
  if (pass.rewrites.for_host) conditions.emplace("host-pass");
  if (!pass.is_cuda) conditions.emplace("c++");
  if (lessons_.has_designators) conditions.emplace("designators");
  Predefined predefined(std::move(conditions), withdrawn);

  Rewrites rewrites = pass.rewrites;
  rewrites.repairs = repairer_.repairs();
  rewrites.expansions = repairer_.expansions();
  rewrites.spared_chains = adjustments_.spared_chains;
  if (tree.mentions("throw") || tree.mentions("catch") || tree.mentions("~"))
    rewrites.exceptions = ExceptionFacts(tree);
  rewrites.short_enums = rewrites.for_host && flags.switches.contains("-fshort-enums");
  rewrites.refuses_assembly = !withdrawn.contains("processor") &&
                              (tree.mentions("__x86_64") || tree.mentions("__aarch64__"));
  rewrites.spares_small_libraries = withdrawn.contains(host_view);
  lessons_.hides_nvrtc |= rewrites.for_host && needs_hidden_host_code(tree);
  rewrites.hides_nvrtc = lessons_.hides_nvrtc;
  rewrites.is_predefined = std::bind_front(&Predefined::claim, &predefined);
  job.headers = render_headers(tree, rewrites, flags.all_definitions());
  families_ = predefined.families();
  if (has_small_libraries(tree))
    families_[host_view] = {"the host's macros in the headers that test __CUDACC_RTC__"};

  job.headers["@predefined"] = predefined.definitions();
  const auto any_has = [&](std::string_view text) {
    return std::ranges::any_of(job.headers,
                               [&](auto& each) { return contains(each.second, text); });
  };
  const bool uses_gnu = any_has("::__cubinet::gnu::");
  has_chains_ = rewrites.for_host && any_has(chain_prefix);
  for (const std::string& name : lessons_.empty_headers) job.headers[name] = "\n";
  for (const std::string& name : adjustments_.absent_headers) job.headers[name] = "\n";
  // The user's macros come after the prelude, so that `-Dcount=4` cannot break it.
  const bool marks_destructors = rewrites.for_host && rewrites.exceptions.has_destructors;
  job.source = concat(marks_destructors ? "#define __CUBINET_MARKS_DESTRUCTORS\n" : "",
                      "#include <cubinet/prelude.h>\n",
                      repairer_.repairs().empty() ? "" : "#include <cubinet/repairs.h>\n",
                      uses_gnu ? "#include <cubinet/gnu.h>\n" : "",
                      "#include <@predefined>\n#include <@defines>\n#include <assert.h>\n",
                      render_roots(tree), pass.epilogue);
  if (lessons_.needs_driver_header)
    job.source.insert(job.source.rfind("#include <@0>"), "#include <cuda.h>\n");
  // The run must still fail, and before the optimiser.
  if (!adjustments_.absent_headers.empty()) job.source += "\n#error a header is missing\n";
}

Fields Compilation::lean_options(const Pass& pass) const {
  if (adjustments_.needs_libraries || pass.rewrites.for_host || !repairer_.repairs().empty())
    return {};
  const std::string more =
      concat(unit_.flags.all_definitions(), pass.epilogue, join(pass.name_expressions, " "));
  if (!may_do_without_libraries(unit_.tree, more)) return {};
  if (context_.toolchain->release() >= 1204 && may_do_without_builtins(unit_.tree, more))
    return {"-D__CUBINET_LEAN", "--minimal"};
  return {"-D__CUBINET_LEAN"};
}

JobResult Compilation::run(const Pass& pass) {
  const Toolchain& toolchain = *context_.toolchain;
  Job job;
  job.builtins = to_text(toolchain.builtins);
  job.capability = context_.target.capability;
  job.virtual_target = unit_.virtual_target(context_.target);
  render(pass, job);
  job.options = pass.options;
  if (lessons_.has_designators)
    std::ranges::replace(job.options, std::string("--std=c++17"), std::string("--std=c++20"));
  const Fields lean = lean_options(pass);
  was_lean_ = !lean.empty();
  job.options.insert(job.options.end(), lean.begin(), lean.end());
  job.options.insert(job.options.end(), {"--device-as-default-execution-space", "--device-int128"});
  add_header_folders(toolchain, job);
  if (unit_.tree.mentions("cublas") || unit_.tree.mentions("CUBLAS"))
    job.options.emplace_back("-D__CUBINET_WANTS_CUBLAS");
  if (adjustments_.keeps_constants) job.options.emplace_back("-D__CUBINET_KEEPS_CONSTANTS");
  if (adjustments_.has_own_definitions) job.options.emplace_back("-D__CUBINET_OWN_DEFINITIONS");
  if (!pass.is_cuda) job.options.emplace_back("-D__CUBINET_HOST_FILE");
  job.name_expressions = pass.name_expressions;
  operators_.want_those_in(job.source + job.headers.at("@defines"));
  on_demand_.want_those_in(job.headers.at("@defines"));
  for (; files_read_ < unit_.tree.files().size(); ++files_read_) {
    operators_.want_those_in(unit_.tree.files()[files_read_].text);
    on_demand_.want_those_in(unit_.tree.files()[files_read_].text);
  }
  for (const std::string_view text : on_demand_.texts()) operators_.want_those_called_in(text);
  job.headers[concat("cubinet/", OperatorList::file)] = operators_.header();
  job.headers.merge(stand_in_headers(toolchain, unit_.tree));
  on_demand_.add_to(job.headers);
  declare_library_functions(toolchain, on_demand_.cuda_words(), job.headers);
  JobResult result = run_and_report(context_, toolchain.library, job, ++runs_, pass.is_wanted);
  if (result.status == JobResult::Status::bad_toolchain) {
    throw ToolchainError(
        concat("cannot compile with ", to_text(toolchain.library), ": ", result.log,
               ".\nInstall another NVRTC (the extras cubinet[cu12] and cubinet[cu13] "
               "bring one), or name one in CUBINET_NVRTC."));
  }
  return result;
}

JobResult Compilation::run_bare(std::string source, Fields options) {
  Job job;
  job.builtins = to_text(context_.toolchain->builtins);
  job.capability = context_.target.capability;
  job.virtual_target = unit_.virtual_target(context_.target);
  job.source = std::move(source);
  job.options = std::move(options);
  return run_and_report(context_, context_.toolchain->library, job, ++runs_, nullptr);
}

JobResult Compilation::attempt(Pass pass, std::optional<JobResult> first) {
  std::string refusals;
  for (const std::string& flag : unit_.flags.switches) {
    if (pass.rewrites.for_host && is_refused_switch(flag))
      refusals += concat("error: cubinet does not support the flag ", flag, '\n');
  }
  if (!refusals.empty()) return {JobResult::Status::failed, refusals};

  Remedies remedies(*this, pass);
  JobResult result = first ? std::move(*first) : run(pass);
  while (const Retry why = remedies.apply_to(result)) {
    if (context_.log) context_.log("it runs again, since " + *why);
    result = run(pass);
  }
  return result;
}

JobResult Compilation::complete(Pass pass, std::optional<JobResult> first) {
  JobResult result = attempt(std::move(pass), std::move(first));
  if (!has_compiled(result)) fail(result);
  return result;
}

Lessons Compilation::lessons() const {
  Lessons all = lessons_;
  // What a macro stands for differs from pass to pass, so each learns such repairs for itself.
  if (repairer_.expansions().empty()) all.repairs = repairer_.repairs();
  for (const auto& learned : unit_.tree.learned()) all.includes.push_back(learned.request);
  return all;
}

void Compilation::adopt(const Lessons& lessons) {
  lessons_ = lessons;
  unit_.tree = unit_.tree.completed(std::exchange(lessons_.includes, {}));
  repairer_.adopt(std::exchange(lessons_.repairs, {}));
  for (const std::string& name : lessons.operators) {
    operators_.want_those_in(name);
    on_demand_.want_however_qualified(name);
  }
}

void Compilation::fail(const JobResult& result) const {
  report_failure(result.log, unit_.tree, *context_.toolchain);
}

}  // namespace cubinet::detail

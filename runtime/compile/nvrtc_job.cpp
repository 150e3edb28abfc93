#include "runtime/compile/nvrtc_job.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/source_head.hpp"
#include "runtime/headers/lean_prelude.hpp"
#include "runtime/headers/predefined.hpp"
#include "runtime/headers/runtime_prototypes.hpp"
#include "runtime/headers/stand_ins.hpp"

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

/// Sets the job's source, and the headers that are the user's.
void render(const Pass& pass, const Knowledge& known, NvrtcJob& made) {
  const Flags& flags = known.unit.flags;
  const Lessons& lessons = known.lessons;
  std::optional<SourceTree> lessened;
  const SourceTree& tree =
      lessons.left_out.texts.empty() ? known.unit.tree : lessened.emplace(known.shown_tree());
  Switches conditions = flags.switches;
  if (flags.relocatable) conditions.emplace("-rdc");
  if (lessons.has_designators) conditions.emplace("designators");
  Predefined predefined(std::move(conditions), lessons.withdrawn);

  Rewrites rewrites = pass.rewrites;
  rewrites.spares_small_libraries = lessons.withdrawn.contains(host_view);
  rewrites.hides_nvrtc = lessons.hides_nvrtc;
  rewrites.is_predefined = std::bind_front(&Predefined::claim, &predefined);
  Job& job = made.job;
  job.headers = render_headers(tree, rewrites, flags.all_definitions());
  made.omissions.families = predefined.families();
  if (has_small_libraries(tree))
    made.omissions.families[host_view] = {
        "the host's macros in the headers that test __CUDACC_RTC__"};

  job.headers["@predefined"] = predefined.definitions();
  const bool uses_gnu = std::ranges::any_of(
      job.headers, [](const auto& each) { return contains(each.second, "::__cubinet::gnu::"); });
  for (const std::string& name : lessons.empty_headers) job.headers[name] = "\n";
  for (const std::string& name : known.absent_headers) job.headers[name] = "\n";
  // The user's macros come after the prelude, so that `-Dcount=4` cannot break it.
  job.source =
      concat("#include <cubinet/prelude.h>\n", uses_gnu ? "#include <cubinet/gnu.h>\n" : "",
             "#include <@predefined>\n#include <@defines>\n#include <assert.h>\n",
             render_roots(tree), pass.epilogue);
  for (const std::string& name : lessons.forgotten_headers)
    job.source.insert(job.source.rfind("#include <@0>"), concat("#include <", name, ">\n"));
  // The run must still fail, and before the optimiser.
  if (!known.absent_headers.empty()) job.source += "\n#error a header is missing\n";
}

/// Those that leave out what the source does not seem to use.
Fields lean_options(const Toolchain& toolchain, const Pass& pass, const Knowledge& known) {
  const Unit& unit = known.unit;
  const std::string more =
      concat(unit.flags.all_definitions(), pass.epilogue, join(pass.name_expressions, " "));
  if (known.needs_libraries || !may_do_without_libraries(unit.tree, more)) return {};
  if (toolchain.release() >= 1204 && may_do_without_builtins(unit.tree, more))
    return {"-D__CUBINET_LEAN", "--minimal"};
  return {"-D__CUBINET_LEAN"};
}

void add_stand_ins(const Toolchain& toolchain, Knowledge& known, Job& job) {
  const SourceTree& tree = known.unit.tree;
  known.operators.want_those_in(job.source + job.headers.at("@defines"));
  known.on_demand.want_those_in(job.headers.at("@defines"));
  const std::vector<bool> is_a_librarys = in_large_libraries(tree);
  for (; known.files_read < tree.files().size(); ++known.files_read) {
    const std::string_view text = tree.files()[known.files_read].text;
    if (!is_a_librarys[known.files_read]) known.operators.want_those_in(text);
    known.on_demand.want_those_in(text);
  }
  for (const std::string_view text : known.on_demand.texts())
    known.operators.want_those_called_in(text);
  job.headers[concat("cubinet/", OperatorList::file)] = known.operators.header();
  job.headers.merge(stand_in_headers(toolchain, tree));
  known.on_demand.add_to(job.headers);
  job.headers["cubinet/cuda/prototypes.h"] =
      runtime_prototypes(toolchain, known.on_demand.cuda_words());
}

}  // namespace

SourceTree Knowledge::shown_tree() const {
  SourceTree tree = unit.tree;
  tree.revise(lessons.left_out.texts, [](std::size_t, Include&) {});
  return tree;
}

Job bare_nvrtc_job(const CompileContext& context, const Unit& unit) {
  Job job;
  job.builtins = to_text(context.toolchain->builtins);
  job.capability = context.target.capability;
  job.virtual_target = unit.virtual_target(context.target);
  return job;
}

NvrtcJob nvrtc_job(const CompileContext& context, const Pass& pass, Knowledge& known) {
  const Toolchain& toolchain = *context.toolchain;
  const SourceTree& tree = known.unit.tree;
  NvrtcJob made{bare_nvrtc_job(context, known.unit), {}};
  render(pass, known, made);
  Job& job = made.job;
  job.options = pass.options;
  if (known.lessons.has_designators)
    std::ranges::replace(job.options, std::string("--std=c++17"), std::string("--std=c++20"));
  const Fields lean = lean_options(toolchain, pass, known);
  made.omissions.is_lean = !lean.empty();
  job.options.insert(job.options.end(), lean.begin(), lean.end());
  job.options.insert(job.options.end(), {"--device-as-default-execution-space", "--device-int128"});
  add_header_folders(toolchain, job);
  if (tree.mentions("cublas") || tree.mentions("CUBLAS"))
    job.options.emplace_back("-D__CUBINET_WANTS_CUBLAS");
  if (known.keeps_constants) job.options.emplace_back("-D__CUBINET_KEEPS_CONSTANTS");
  job.name_expressions = pass.name_expressions;
  add_stand_ins(toolchain, known, job);
  if (context.heads.empty() || toolchain.release() < 1208) return made;
  if (const auto head = split_off_the_head(known.unit, job))
    job.head = to_text(context.heads / digest_of({*head, toolchain.identity}));
  return made;
}

}  // namespace cubinet::detail

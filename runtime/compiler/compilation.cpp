#include "runtime/compiler/compilation.hpp"

#include "cache/compile_lock.hpp"
#include "cache/digest.hpp"
#include "runtime/compiler/compiler_log.hpp"
#include "runtime/compiler/diagnostics.hpp"
#include "runtime/compiler/stand_ins.hpp"
#include "runtime/platform/libraries.hpp"
#include "runtime/ptx/reader.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {
namespace {

EntryId with_key(EntryId id, const SourceTree& tree) {
  id.key = digest_of({id.lookup, tree.digest()});
  return id;
}

std::optional<Entry> find_entry(const Store& store, const EntryId& id, const SourceTree& tree) {
  auto entry = store.find(with_key(id, tree));
  if (entry || !tree.has_macro_includes()) return entry;
  for (const Fields& requests : store.include_lists(id.lookup)) {
    SourceTree completed = tree;
    for (const auto& request : requests) completed.learn(request);
    if (auto found = store.find(with_key(id, completed))) return found;
  }
  return std::nullopt;
}

}  // namespace

JobResult Compilation::run_once(const Pass& pass) {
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
  for (const auto& folder : toolchain.include_dirs)
    job.options.push_back("--include-path=" + to_text(folder));
  if (unit_.tree.mentions("cublas") || unit_.tree.mentions("CUBLAS"))
    job.options.emplace_back("-D__CUBINET_WANTS_CUBLAS");
  job.name_expressions = pass.name_expressions;
  Rewrites rewrites = pass.rewrites;
  rewrites.repairs = repairer_.repairs();
  job.headers = render_headers(unit_.tree, rewrites);
  job.headers.merge(stand_in_headers(toolchain, unit_.tree));
  JobResult result = context_.workers->run(toolchain.library, job, context_.timeout, poll_);
  if (result.status == JobResult::Status::bad_toolchain) {
    throw ToolchainError(
        concat("cannot compile with ", to_text(toolchain.library), ": ", result.log,
               ".\nInstall another NVRTC (the extras cubinet[cu12] and cubinet[cu13] "
               "bring one), or name one in CUBINET_NVRTC."));
  }
  return result;
}

JobResult Compilation::attempt(const Pass& pass) {
  for (;;) {
    JobResult result = run_once(pass);
    // Only a pass that makes a cubin has dropped the host code.
    if (auto log =
            repairer_.misuse(result.log, result.cubin.empty() ? std::string_view() : result.ptx))
      return {JobResult::Status::failed, std::move(*log)};
    if (result.status == JobResult::Status::compiled || !learn_from(result, pass)) return result;
  }
}

bool Compilation::learn_from(const JobResult& failure, Pass pass) {
  const auto errors = read_errors(failure.log);
  if (errors.empty()) return false;
  if (const auto missing = errors.back().missing_header()) return unit_.tree.learn(*missing);
  if (!contains(errors[0].message, "Unresolved extern function") &&
      !contains(errors[0].message, "Cannot take address of function")) {
    return repairer_.learn_from_errors(errors);
  }
  std::replace(pass.options.begin(), pass.options.end(), target().option("sm"),
               target().option("compute"));
  return repairer_.learn_from_function_tables(run_once(pass).ptx);
}

void Compilation::fail(const JobResult& result) const {
  report_failure(result.log, unit_.tree, *context_.toolchain);
}

Built build_cached(const BuildContext& context, const Unit& unit, const Fields& request,
                   const std::function<Sections(Compilation&)>& compile) {
  const EntryId id{
      .lookup = digest_of({unit.tree.digest(), encode_fields(unit.flags.nvrtc_options()),
                           unit.flags.search.definitions, encode_fields(request),
                           std::string(cuda_layout().host_abi)}),
      .key = {},
      .target = context.target.name(),
      .builder = concat(context.toolchain->identity, '+', builder_digest())};

  std::optional<CompileLock> lock;
  if (context.store) {
    auto found = find_entry(*context.store, id, unit.tree);
    if (!found) {
      lock.emplace(context.store->lock_file(id), context.poll);
      found = find_entry(*context.store, id, unit.tree);  // whoever held the lock may have made it
    }
    if (found) return {std::move(found->sections), true};
  }

  Compilation compilation(context, unit, [&] {
    if (lock) lock->show_progress();
    context.poll();
  });
  Entry entry;
  try {
    entry.sections = compile(compilation);
  } catch (const ptx::Unreadable& error) {
    throw UnsupportedError(concat("cubinet cannot read ", error.what(), " in what NVRTC made of ",
                                  unit.tree.files()[0].name,
                                  ".\nPlease report it, with the source."));
  }
  const SourceTree& tree = compilation.unit().tree;
  entry.id = with_key(id, tree);
  entry.label = concat(tree.files()[0].name, ' ', join(request, " "));
  for (const auto& learned : tree.learned()) entry.includes.push_back(learned.request);
  try {
    if (context.store) context.store->put(entry);
  } catch (const std::system_error& error) {
    context.warn(concat(error.what(),
                        ". Compiled code is not being cached; set CUBINET_CACHE_DIR to a "
                        "writable folder."));
  }
  return {std::move(entry.sections), false};
}

}  // namespace cubinet::detail

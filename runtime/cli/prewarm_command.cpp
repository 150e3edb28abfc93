#include "runtime/cli/commands.hpp"
#include "runtime/deploy/prewarm.hpp"
#include "runtime/load/variables.hpp"

namespace cubinet::detail {
namespace {

std::vector<Target> all_targets(const CommandContext& context) {
  Job job;
  job.kind = Job::Kind::list_targets;
  constexpr double timeout = 600;
  const Path library = context.engine->toolchain(context.settings)->library;
  const JobResult result = WorkerPool().run(library, job, timeout, [] {});
  if (!has_compiled(result))
    throw ToolchainError(concat("cannot ask ", to_text(library), " for its targets: ", result.log));
  std::vector<Target> targets;
  for (const auto line : split(trim(result.log), '\n')) targets.push_back(Target::parse(line));
  return targets;
}

}  // namespace

std::vector<Request> loads_in(const std::string& manifest, const CommandContext& context) {
  const Path file = std::filesystem::absolute(to_path(manifest));
  const auto text = read_file(file);
  if (!text)
    throw ArgumentError("cannot read " + manifest +
                        ".\nWrite one, or record one with CUBINET_RECORD.");
  auto loads = read_manifest(*text, file);
  for (Request& load : loads) {
    auto* extension = std::get_if<ExtensionRequest>(&load);
    if (extension != nullptr && extension->torch_version.empty() && context.torch_version)
      extension->torch_version = context.torch_version();
  }
  return loads;
}

std::vector<Target> targets_named(const std::vector<std::string>& archs,
                                  const CommandContext& context) {
  std::vector<Target> targets;
  for (const auto& name : archs) {
    const auto named = name == "all" ? all_targets(context) : std::vector{Target::parse(name)};
    targets.insert(targets.end(), named.begin(), named.end());
  }
  if (targets.empty() && !environment("CUBINET_ARCH") && !context.engine->has_a_gpu())
    targets = targets_for_torch();
  if (targets.empty())
    targets.push_back(context.engine->choose_target(context.settings, std::nullopt).target);
  return targets;
}

int PrewarmCommand::run(const CommandContext& context) const {
  const std::vector<Request> loads = loads_in(manifest, context);
  const std::vector<Target> targets = targets_named(archs, context);
  std::vector<LoadContext> contexts;
  for (const Target target : targets)
    contexts.push_back(context.engine->context(context.settings, target));

  const Prewarmed result = prewarm(contexts, loads, {!bundle.empty(), kernels == "recorded"});
  print(concat(result.compiled, " passes compiled, ", result.cached, " already cached\n"));
  if (!result.failures.empty()) {
    throw Error(concat(result.failures.size(), " of ", loads.size() * targets.size(),
                       " loads failed", bundle.empty() ? "" : ", so the bundle was not written",
                       ".\n\n", join(result.failures, "\n\n")));
  }
  if (!bundle.empty()) {
    const std::string bytes = encode_bundle(result.entries);
    write_by_rename(to_path(bundle), bytes);
    print(concat("wrote ", bundle, ", ", bytes.size(), " bytes\n"));
  }
  return 0;
}

}  // namespace cubinet::detail

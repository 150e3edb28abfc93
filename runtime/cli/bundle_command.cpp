#include <nlohmann/json.hpp>

#include "runtime/cli/commands.hpp"
#include "runtime/deploy/prewarm.hpp"
#include "runtime/deploy/readiness.hpp"

namespace cubinet::detail {

void BundleCommand::list() const {
  const Bundle bundle(to_path(file));
  std::multimap<std::pair<std::string, std::string>, const Bundle::Item*> in_order;
  for (const Bundle::Item& item : bundle.items())
    in_order.emplace(std::pair(bundle.read(item).label, item.outline.id.target), &item);
  auto listed = nlohmann::ordered_json::array();
  std::string text;
  for (const auto& [place, item] : in_order) {
    const auto& [label, target] = place;
    const std::string& builder = item->outline.id.builder;
    listed.push_back(
        {{"label", label}, {"target", target}, {"builder", builder}, {"bytes", item->size}});
    text += concat(target, '\t', item->size, " bytes\t", builder, '\t', label, '\n');
  }
  print(json ? listed.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n' : text);
}

void BundleCommand::check(const CommandContext& context) const {
  const std::vector<Request> loads = loads_in(manifest, context);
  Engine& engine = *context.engine;
  std::map<std::string, Target> targets;
  if (archs.empty() && !environment("CUBINET_ARCH") && engine.has_a_gpu()) {
    for (int gpu = 0; gpu < engine.driver().device_count(); ++gpu)
      targets.emplace(engine.target_of(gpu).name(), engine.target_of(gpu));
  } else {
    for (const Target target : targets_named(archs, context))
      targets.emplace(target.name(), target);
  }
  std::vector<LoadContext> contexts;
  Fields names;
  for (const auto& [name, target] : targets) {
    contexts.push_back(served_only_by(engine.context(context.settings, target), to_path(file)));
    names.push_back(name);
  }
  const Fields failures = prewarm(contexts, loads, {.only_checks = true}).failures;
  if (!failures.empty()) {
    throw Error(concat(file, " does not serve ", failures.size(), " of ",
                       loads.size() * targets.size(), " loads.\n\n", join(failures, "\n\n")));
  }
  print(concat(file, " serves all ", loads.size(), " loads on ", join(names, ", "), '\n'));
}

int BundleCommand::run(const CommandContext& context) const try {
  manifest.empty() ? list() : check(context);
  return 0;
} catch (const BundleError& error) {
  throw Error(concat("the bundle ", file, ' ', error.what(),
                     ".\nCheck its path, or make it again with cubinet prewarm."));
}

}  // namespace cubinet::detail

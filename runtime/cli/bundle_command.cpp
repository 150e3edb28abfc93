#include <nlohmann/json.hpp>

#include "runtime/cli/commands.hpp"

namespace cubinet::detail {

int BundleCommand::run(const CommandContext& /*context*/) const try {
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
  return 0;
} catch (const BundleError& error) {
  throw Error(concat("the bundle ", file, ' ', error.what(),
                     ".\nCheck its path, or make it again with cubinet prewarm."));
}

}  // namespace cubinet::detail

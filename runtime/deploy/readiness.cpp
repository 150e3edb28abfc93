#include "runtime/deploy/readiness.hpp"

#include "runtime/driver/driver.hpp"
#include "runtime/load/miss.hpp"

namespace cubinet::detail {

void check_fit(const LoadContext& context, const Bundle& bundle) {
  std::vector<Target> suitable = context.target.forerunners();
  suitable.push_back(context.target);
  std::set<std::string> targets;
  std::set<std::string> builders;
  for (const Bundle::Item& item : bundle.items()) {
    const EntryId& id = item.outline.id;
    if (id.target == "any") continue;  // a tuning winner
    targets.insert(id.target);
    if (std::ranges::any_of(suitable, [&](Target each) { return each.is_served_by(id.target); }))
      builders.insert(id.builder);
  }
  const std::string remedy = ".\nPre-warm it again, ";
  if (builders.empty()) {
    throw Error(concat("it has code for ", targets.empty() ? "no GPU" : join(targets, ", "),
                       ", and none for ", context.target.name(), remedy, "with --arch ",
                       context.target.name(), '.'));
  }
  if (std::ranges::none_of(builders, [&](auto& each) { return context.driver_can_load(each); })) {
    throw Error(concat("it was made by ", *builders.begin(), ", which is too new for this driver",
                       remedy, "with an earlier NVRTC."));
  }
  if (const auto what = foreign_host_code(bundle))
    throw Error(concat("it has ", *what, remedy, "with this cubinet on this kind of machine."));
}

LoadContext served_only_by(LoadContext context, const Path& bundle) {
  context.cache = {};
  context.cache.bundles = std::make_shared<BundleTier>(
      BundleTier::Bundles{{bundle, std::make_shared<const Bundle>(bundle)}});
  context.driver_major = Driver::installed_major();
  context.is_compiling_forbidden = true;
  return context;
}

}  // namespace cubinet::detail

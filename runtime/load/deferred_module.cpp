#include "runtime/load/deferred_module.hpp"

#include "runtime/load/messages.hpp"

namespace cubinet::detail {

DeferredModule::DeferredModule(std::shared_ptr<Engine> engine, Settings settings,
                               bool follows_device, const LoadContext& context, Plan::File file,
                               const Entry& host)
    : engine_(std::move(engine)),
      settings_(std::move(settings)),
      follows_device_(follows_device),
      source_(std::move(file)),
      first_(context, source_, host) {}

DeviceModule& DeferredModule::with(const Context& context, std::string& symbol) {
  Part& part = part_with(file_for(context.home.device), symbol);
  const DeviceCode& code = part.code;
  const std::size_t group = code.group_with(symbol);
  symbol = code.linked_name(0, symbol);
  const std::lock_guard lock(mutex_);
  auto& loaded = part.loaded[{context.home, group}];
  if (!loaded)
    loaded = engine_->load(code.groups.empty() ? code.binary.cubin : code.groups.at(group), context,
                           false);
  return *loaded;
}

DeferredModule::Part& DeferredModule::part_with(const DeferredFile& file,
                                                const std::string& symbol) {
  const auto hold = [&](Part& part) -> Part& {
    return *holders_.try_emplace({&file, symbol}, &part).first->second;
  };
  std::unique_lock lock(mutex_);
  for (const Artifact& place : file.places_of(symbol)) {
    if (const auto found = parts_.find({&file, place.kind}); found != parts_.end())
      return hold(found->second);
  }
  lock.unlock();
  std::vector<DeferredFile::Found> found = file.obtain(symbol);
  if (!found[0].built.from_cache) engine_->count_compile();
  for (const auto& each : found) tell_messages(file.context(), *source_.unit, each.built, false);
  lock.lock();
  for (auto& [kind, built] : found) {
    name_real_files(built.entry.sections, {&source_, 1}, true);
    parts_.try_emplace({&file, kind}, Part{to_device_code({std::move(built.entry.sections)},
                                                          file.context().target)});
  }
  return hold(parts_.at({&file, found[0].kind}));
}

const DeferredFile& DeferredModule::file_for(int device) {
  const Target target = engine_->target_of(device);
  if (!follows_device_ || target.name() == first_.context().target.name()) return first_;
  std::unique_lock lock(mutex_);
  if (other_targets_.contains(target.name())) return other_targets_.at(target.name());
  lock.unlock();
  const LoadContext context = engine_->context(settings_, target);
  const Products products = obtain(context, {{source_}, {}, Plan::Deferring::always});
  lock.lock();
  return other_targets_
      .try_emplace(target.name(), context, source_, products.files[0].host.value().entry)
      .first->second;
}

}  // namespace cubinet::detail

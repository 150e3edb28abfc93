#include "runtime/load/deferred_module.hpp"

namespace cubinet::detail {

DeferredModule::DeferredModule(std::shared_ptr<Engine> engine, Settings settings,
                               bool follows_device, const LoadContext& context, Plan::File file,
                               const Entry& host)
    : engine_(std::move(engine)),
      settings_(std::move(settings)),
      follows_device_(follows_device),
      source_(std::move(file)),
      first_(context, source_, host) {}

DeviceModule& DeferredModule::with(const Context& context, const std::string& symbol) {
  const DeferredFile& file = file_for(context.home.device);
  const auto hold = [&](DeviceModule& module) -> DeviceModule& {
    return *holders_.try_emplace({context.home, symbol}, &module).first->second;
  };
  std::unique_lock lock(mutex_);
  for (const Artifact& place : file.places_of(symbol)) {
    if (const auto found = loaded_.find({context.home, place.kind}); found != loaded_.end())
      return hold(*found->second);
  }
  lock.unlock();
  auto [kind, built] = file.obtain(symbol);
  name_real_files(built.entry.sections.at("cubin"), {&source_, 1});
  if (!built.from_cache) engine_->count_compile();
  lock.lock();
  const std::pair key(context.home, kind);
  if (!loaded_.contains(key))
    loaded_.emplace(key, engine_->load(built.entry.sections.at("cubin"), context, false));
  return hold(*loaded_.at(key));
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

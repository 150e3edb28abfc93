#include "runtime/load/kernels.hpp"

#include "runtime/binary/given_binaries.hpp"
#include "runtime/load/messages.hpp"

namespace cubinet::detail {

KernelSources::KernelSources(KernelRequest request, const std::shared_ptr<FileShelf>& shelf)
    : request_(std::move(request)) {
  const std::string suffix = suffix_of(request_.source);
  const Options& options = request_.options;
  if (is_one_of(suffix, {".ptx", ".cubin"}) &&
      !(options.template_args.empty() && options.defines.empty())) {
    throw ArgumentError(concat(to_text(request_.source.path),
                               " is compiled already, so it takes no template_args or "
                               "defines.\nName an instance in full, or load its source."));
  }
  if (suffix != ".cubin" || !request_.linked.empty()) files_ = read_files(request_, shelf);
}

DeviceCode KernelSources::read_cubin(Target target) const {
  const std::string file = to_text(request_.source.path);
  auto bytes = read_file(request_.source.path);
  if (!bytes) throw CompileError(concat("cannot read ", file, ".\nCheck its path."));
  DeviceCode code = describe_cubin(std::move(*bytes), file, request_.name);
  const int own = leading_number(code.binary.arch.substr(3)).value_or(0);
  if (!target.follows(own)) {
    throw CompileError(concat(file, " is for ", code.binary.arch, ", and cannot run on ",
                              target.name(), ".\nLoad its source or its PTX."));
  }
  return code;
}

std::shared_ptr<LoadedModule> KernelSources::load(const std::shared_ptr<Engine>& engine,
                                                  const Settings& settings,
                                                  std::optional<int> device, Use use) const {
  const auto [target, follows_device] = engine->choose_target(settings, device);
  const LoadedModule::Rules rules{follows_device && !files_.empty(), use == Use::shared,
                                  use == Use::trial};
  if (files_.empty())
    return std::make_shared<LoadedModule>(engine, settings, Plan(), read_cubin(target), rules);
  Plan plan = plan_of(request_, files_);
  warn_of_unknown_flags(settings, plan);
  LoadContext context = engine->context(settings, target);
  if (const auto& store = context.cache.store->store; store && store->has_room_for_heads())
    context.heads = store->heads();
  Products products = engine->carry_out(context, plan);
  tell_messages(context, plan, products);
  if (use != Use::trial) engine->record(request_, context);
  DeviceCode code = take_device_code(plan, products, 0, target);
  return std::make_shared<LoadedModule>(engine, settings, std::move(plan), std::move(code), rules);
}

}  // namespace cubinet::detail

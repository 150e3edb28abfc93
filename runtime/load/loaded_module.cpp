#include "runtime/load/loaded_module.hpp"

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/kernel_pass.hpp"
#include "runtime/deploy/manifest.hpp"
#include "runtime/driver/arguments.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t largest_early_load = 1U << 20U;  // little is lost if it is never launched

std::vector<std::string> variable_names(const DeviceCode& code) {
  std::vector<std::string> names;
  for (const auto& variable : code.variables) names.push_back(variable.pointer.name);
  return names;
}

std::size_t find_one(const std::vector<std::string>& names, const std::string& name,
                     std::string_view what) {
  auto matches = match_names(names, name);
  if (matches.size() == 1) return matches[0];
  if (matches.empty()) {
    throw ArgumentError(concat("the source has no ", what, " named ", name,
                               ".\nIt has: ", names.empty() ? "none" : join(names, ", ")));
  }
  std::vector<std::string> fitting;
  for (const std::size_t index : matches) fitting.push_back(names[index]);
  throw ArgumentError(concat(name, " could be ", matches.size(), ' ', what,
                             "s.\nName one of: ", join(fitting, ", ")));
}

int choose_device(const Driver& driver, void* stream, std::optional<int> fallback) {
  if (const auto device = driver.device_of_stream(stream)) return *device;
  return fallback ? *fallback : driver.current_device();
}

}  // namespace

std::shared_ptr<LoadedModule> load_request(const std::shared_ptr<Engine>& engine,
                                           const Request& request, bool shared) {
  const auto unit = std::make_shared<const Unit>(request.source, read_options(request.options));
  warn_of_unknown_flags(request.settings, unit->flags);
  const std::string expression =
      kernel_expression(*unit, request.name, request.options.template_args);
  const LoadedModule::Rebuild build = [unit, expression](const BuildContext& context) {
    return build_device_code(context, *unit, expression);
  };
  const auto [target, follows_device] = engine->choose_target(request.settings, request.device);
  const BuildContext context = engine->context(request.settings, target);
  DeviceCode code = build(context);
  record(KernelLoad{request.source, request.name, request.options}, context);
  engine->count_load(code.binary.from_cache);
  return std::make_shared<LoadedModule>(engine, request.settings, std::move(code), build,
                                        LoadedModule::Rules{follows_device, shared});
}

void LoadedModule::load_early(const Context& context) {
  if (code_.binary.arch != engine_->target_of(context.home.device).name()) return;
  const std::lock_guard lock(mutex_);
  if (!loaded_.empty()) return;
  const auto load = [&](std::size_t part, const std::string& cubin) {
    if (cubin.empty() || cubin.size() > largest_early_load) return;
    loaded_[{context.home, part}] = engine_->load(cubin, context, rules_.shared);
  };
  if (code_.parts.empty()) {
    load(0, code_.binary.cubin);
  } else if (const auto part = first_part_.find(code_)) {
    load(*part, code_.parts.at(*part)().value_or(""));
  }
}

DeviceModule& LoadedModule::on(const Context& context, std::string& symbol, std::size_t file) {
  const std::lock_guard lock(mutex_);
  const DeviceCode& code = code_for(context.home.device);
  symbol = code.linked_name(file, symbol);
  const std::size_t part = code.part_with(symbol);
  auto& loaded = loaded_[{context.home, part}];
  if (loaded) return *loaded;
  if (code.parts.empty()) {
    loaded = engine_->load(code.binary.cubin, context, rules_.shared);
  } else {
    const std::string cubin = read_part(code, part);
    loaded = engine_->load(cubin, context, rules_.shared);
    if (cubin.size() <= largest_early_load) first_part_.record(code, symbol);
  }
  return *loaded;
}

std::string LoadedModule::read_part(const DeviceCode& code, std::size_t part) const {
  if (auto cubin = code.parts.at(part)()) return std::move(*cubin);
  // Read whole, the damaged entry is a miss like any other.
  BuildContext context = engine_->context(settings_, Target::parse(code.binary.arch));
  context.read_whole = true;
  const DeviceCode again = rebuild_(context);
  engine_->count_load(again.binary.from_cache);
  if (again.id == code.id && again.part_of == code.part_of) return again.parts.at(part)().value();
  throw LaunchError(
      "a cache entry was damaged after its extension was loaded, and the compiler has changed "
      "since.\nStart the program again.");
}

const DeviceCode& LoadedModule::code_for(int device) {
  const Target target = engine_->target_of(device);
  if (!rules_.follows_device || target.name() == code_.binary.arch) return code_;
  if (other_targets_.contains(target.name())) return other_targets_.at(target.name());
  DeviceCode other = rebuild_(engine_->context(settings_, target));
  engine_->count_load(other.binary.from_cache);
  const auto same = [](const KernelInfo& a, const KernelInfo& b) {
    return a.signature == b.signature;
  };
  if (!std::is_permutation(code_.binary.kernels.begin(), code_.binary.kernels.end(),
                           other.binary.kernels.begin(), other.binary.kernels.end(), same)) {
    throw LaunchError(concat("the kernels' signatures for ", target.name(),
                             " differ from those for ", code_.binary.arch,
                             ".\nLoad the source again while GPU ", device, " is current."));
  }
  return other_targets_[target.name()] = std::move(other);
}

const KernelInfo& LoadedModule::kernel(const std::string& name) const {
  const auto& kernels = code_.binary.kernels;
  if (!name.empty()) return kernels[find_one(code_.kernel_names(), name, "kernel")];
  if (kernels.size() == 1) return kernels[0];
  if (kernels.empty()) {
    throw ArgumentError(
        "the source has no kernel.\nDefine a __global__ function; if it is a template, give "
        "template_args.");
  }
  throw ArgumentError(concat("the source has ", kernels.size(),
                             " kernels.\nName one of: ", join(code_.kernel_names(), ", ")));
}

const VariableInfo& LoadedModule::variable(const std::string& name) const {
  return code_.variables[find_one(variable_names(code_), name, "variable")];
}

bool LoadedModule::has_variable(const std::string& name) const {
  return !match_names(variable_names(code_), name).empty();
}

void LoadedModule::read(const VariableInfo& variable, std::span<std::byte> into, void* stream,
                        std::optional<int> device) {
  copy(variable, into, false, stream, device);
}

void LoadedModule::write(const VariableInfo& variable, std::span<const std::byte> from,
                         void* stream, std::optional<int> device) {
  if (variable.pointer.read_only) {
    throw ArgumentError(variable.pointer.name +
                        " is const, so kernels may have its value built in.\nRemove the const.");
  }
  copy(variable, from, true, stream, device);
}

void LoadedModule::copy(const VariableInfo& variable, std::span<const std::byte> host,
                        bool to_device, void* stream, std::optional<int> device) {
  const Parameter& pointer = variable.pointer;
  if (host.size() != pointer.size) {
    throw ArgumentError(concat(pointer.name, " has ", pointer.size, " bytes, but the buffer has ",
                               host.size(), ".\nPass one of the same size."));
  }
  const Driver& driver = engine_->driver();
  const Context context = driver.context_for(choose_device(driver, stream, device), stream);
  const cuda::Address there = address(context, variable.symbol);
  const cuda::Address here = cuda::address_of(host.data());
  const ContextScope scope(driver, context);
  const std::string what = "copy " + pointer.name;
  driver.check(driver.api().copy_async(to_device ? there : here, to_device ? here : there,
                                       host.size(), stream),
               what);
  driver.check(driver.api().synchronize_stream(stream), what);
}

bool LoadedKernel::launch(const Launch& shape, std::span<const Argument> arguments,
                          std::optional<int> device, bool may_load) {
  const Driver& driver = engine().driver();
  PackedArguments packed(info_.signature, arguments, driver);
  const auto of_arrays = packed.device();
  const int chosen = of_arrays ? *of_arrays : choose_device(driver, shape.stream, device);
  const Context context = driver.context_for(chosen, shape.stream);
  const DeviceFunction* function = functions_.find(context.home);
  if (function == nullptr) [[unlikely]] {
    if (!may_load) return false;
    function = &module_->function(context, info_.symbol, info_.signature.name);
    functions_.remember(function);
  }
  function->launch(context, shape, packed.addresses());
  return true;
}

}  // namespace cubinet::detail

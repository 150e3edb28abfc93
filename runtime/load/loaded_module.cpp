#include "runtime/load/loaded_module.hpp"

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/cubin/line_table.hpp"
#include "runtime/diagnosis/assembler_errors.hpp"
#include "runtime/driver/arguments.hpp"
#include "runtime/load/saved_log.hpp"

namespace cubinet::detail {
namespace {

std::vector<std::string> variable_names(const DeviceCode& code) {
  std::vector<std::string> names;
  for (const auto& variable : code.variables) names.push_back(variable.pointer.name);
  return names;
}

int choose_device(const Driver& driver, void* stream, std::optional<int> fallback) {
  if (const auto device = driver.device_of_stream(stream)) return *device;
  return fallback ? *fallback : driver.current_device();
}

}  // namespace

void name_real_files(Sections& sections, std::span<const Plan::File> files, bool is_an_extension) {
  const auto& passed = files[0].unit->flags.passed;
  if (!passed.contains("--generate-line-info") && !passed.contains("--device-debug")) return;
  const auto real_name = [&](std::string_view name) -> std::string {
    for (const Plan::File& each : files) {
      const SourceFile* file = find_by_line_information(each.unit->tree, name);
      if (file == nullptr) continue;
      if (file->path.empty()) return is_an_extension ? saved_source(file->text) : "";
      return to_text(std::filesystem::absolute(file->path).lexically_normal());
    }
    return {};
  };
  for (auto& [name, bytes] : sections) {
    if (name.starts_with("cubin") && !bytes.empty()) cubin::rename_files(bytes, real_name);
  }
}

DeviceCode take_device_code(const Plan& plan, Products& products, std::size_t file, Target target) {
  std::vector<Sections> pieces;
  std::string built_for;
  for (Built& each : products.linked ? std::span(&*products.linked, 1)
                                     : std::span(products.files.at(file).device)) {
    built_for = each.entry.id.target;
    pieces.push_back(std::move(each.entry.sections));
    std::vector<Plan::File> files{plan.files[file]};
    if (products.linked) files = plan.files;
    std::erase_if(files, [](const Plan::File& one) { return !one.is_cuda; });
    name_real_files(pieces.back(), files, !plan.kernel);
  }
  DeviceCode code = to_device_code(std::move(pieces), target);
  if (!target.is_served_by(built_for)) code.binary.arch = built_for;
  code.binary.from_cache = products.from_cache();
  return code;
}

LoadedModule::~LoadedModule() {
  if (!rules_.is_trial) return;
  for (const auto& [place, loaded] : loaded_) {
    if (loaded) loaded->unload();
  }
}

DeviceModule& LoadedModule::on(const Context& context, std::string& symbol, std::size_t file) {
  const std::lock_guard lock(mutex_);
  const DeviceCode& code = code_for(context.home.device);
  const std::size_t group = code.group_with(symbol);
  symbol = code.linked_name(file, symbol);
  auto& loaded = loaded_[{context.home, group}];
  if (!loaded) {
    loaded = engine_->load(code.groups.empty() ? code.binary.cubin : code.groups.at(group), context,
                           rules_.shared);
    is_on_a_gpu_ = true;
  }
  return *loaded;
}

const DeviceCode& LoadedModule::code_for(int device) {
  const Target target = engine_->target_of(device);
  if (!rules_.follows_device || target.name() == code_.wanted_arch) return code_;
  if (other_targets_.contains(target.name())) return other_targets_.at(target.name());
  Products products = engine_->carry_out(engine_->context(settings_, target), plan_);
  DeviceCode other = take_device_code(plan_, products, 0, target);
  const auto same = [](const KernelInfo& a, const KernelInfo& b) {
    return a.signature == b.signature;
  };
  if (!std::is_permutation(code_.binary.kernels.begin(), code_.binary.kernels.end(),
                           other.binary.kernels.begin(), other.binary.kernels.end(), same)) {
    throw NoCodeError(concat("the kernels' signatures for ", target.name(),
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
  const cuda::Address there = address(context, variable.symbol, 0);
  const cuda::Address here = cuda::address_of(host.data());
  const ContextScope scope(driver, context);
  const std::string what = "copy " + pointer.name;
  driver.check(driver.api().copy_async(to_device ? there : here, to_device ? here : there,
                                       host.size(), stream),
               what);
  driver.check(driver.api().synchronize_stream(stream), what);
}

int LoadedKernel::occupancy(Dim3 block, std::int64_t shared_mem, std::optional<int> device) const {
  const Driver& driver = engine().driver();
  const Context context = driver.context_for(choose_device(driver, nullptr, device));
  return module_->function(context, info_.symbol, info_.signature.name, 0)
      .occupancy(context, block, shared_mem);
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
    function = &module_->function(context, info_.symbol, info_.signature.name, 0);
    functions_.remember(function);
  }
  std::unique_lock<std::mutex> tables;
  if (!packed.tables().empty()) [[unlikely]]
    tables = engine().address_tables().upload(driver, context, shape.stream, packed.tables());
  function->launch(context, shape, packed.addresses());
  return true;
}

}  // namespace cubinet::detail

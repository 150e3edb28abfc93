#include "runtime/load/extension.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/extension/clang_command.hpp"
#include "runtime/extension/host_library.hpp"
#include "runtime/load/deferred_module.hpp"
#include "runtime/load/header_choice.hpp"
#include "runtime/load/messages.hpp"
#include "runtime/load/variables.hpp"

#include <algorithm>

namespace cubinet::detail {
namespace {

struct LoadedModules final : host::DeviceSide {
  const Driver& driver() override { return engine->driver(); }
  const DeviceFunction& function(const Context& context, const host::Kernel& kernel,
                                 const std::string& name) override {
    if (contains("::" + name.substr(0, name.find('<')), "::cub::"))
      check_cub(context.home.device, kernel.file);
    const auto& found =
        of_file.at(kernel.file)->function(context, kernel.symbol, name, kernel.file);
    if (on_use) on_use({kernel.file, kernel.symbol});
    return found;
  }
  cuda::Address address(const Context& context, const host::Variable& variable) override {
    const auto found = of_file.at(variable.file)->address(context, variable.symbol, variable.file);
    if (on_use) on_use({variable.file, variable.symbol});
    return found;
  }

  /// CUB's host code chooses tiles for the target that it was compiled for, and its kernels for
  /// theirs.
  void check_cub(int device, std::size_t file) const {
    const auto read_as = [&](Target target) {
      const std::string listed = files[file].unit->virtual_target(target);
      return leading_number(listed).value_or(target.capability);
    };
    const Target own = engine->target_of(device);
    if (!choice.follows_device || own.capability == choice.target.capability) return;
    if (read_as(own) == read_as(choice.target)) return;
    throw NoCodeError(concat(
        "CUB's host code in ", files[file].unit->tree.files()[0].name, " was compiled for ",
        choice.target.name(), ", and cannot launch on GPU ", device, ", which is ", own.name(),
        ".\nGive each kind of GPU its own process, with CUDA_VISIBLE_DEVICES, or make "
        "-arch=compute_",
        std::min(own.capability, choice.target.capability),
        " the only target in the extension's CUDA flags."));
  }

  std::shared_ptr<Engine> engine;
  Choice choice{};
  std::vector<Plan::File> files;
  std::vector<std::shared_ptr<DeviceSymbols>> of_file;  ///< null for one that is not CUDA
  std::function<void(const UsedSymbol&)> on_use;        ///< it may be empty
};

/// Adds each symbol to the manifest when it is first used.
auto recorder_of_uses(const Engine& engine, const ExtensionRequest& request,
                      const LoadContext& context) {
  struct Seen {
    std::mutex mutex;
    std::set<std::pair<std::size_t, std::string>> symbols;
  };
  return [&engine, request, context, seen = std::make_shared<Seen>()](const UsedSymbol& used) {
    if (const std::lock_guard lock(seen->mutex);
        !seen->symbols.emplace(used.source, used.symbol).second)
      return;
    ExtensionRequest with_it = request;
    with_it.used = {used};
    engine.record(with_it, context);
  };
}

bool has_per_thread_stream(const Flags& flags) {
  const std::string& lines = flags.search.definitions;
  const std::size_t last = lines.rfind(" CUDA_API_PER_THREAD_DEFAULT_STREAM");
  return flags.per_thread_stream || (last != std::string::npos &&
                                     std::string_view(lines).substr(0, last).ends_with("#define"));
}

host::LibraryCode take_library(const Plan& plan, Sections& sections) {
  return {plan.files[0].unit->tree.files()[0].name,
          with_library_folders(std::move(sections.at("library")), plan.link_inputs),
          decode_fields(sections.at("imports")).value_or(Fields()),
          sections.contains("threads"),
          sections.contains("openmp") ? find_sysroot() / "lib/libomp.so" : Path(),
          workers_folder() / concat(clang_worker, cuda_layout().executable_suffix)};
}

std::string digest_of_load(const Products& products, const host::ExtensionCode& code,
                           bool follows_device) {
  // Code for a named target cannot stand in for code that follows the device.
  Fields ids{follows_device ? "" : "fixed"};
  for (const Built* each : products.all())
    ids.insert(ids.end(), {each->entry.id.key, each->entry.id.target, each->entry.id.builder});
  for (const auto& file : code.files) ids.emplace_back(file.has_per_thread_stream ? "own" : "");
  return digest_of(ids);
}

constexpr Target any_target{80};

/// With no CUDA source, an extension needs no GPU, and does not start CUDA.
Choice target_for(Engine& engine, const ExtensionRequest& request, const Settings& settings,
                  const LoadRules& rules) {
  const bool has_cuda = std::ranges::any_of(request.sources, &ExtensionSource::is_cuda);
  try {
    return engine.choose_target(settings, rules.device, rules.spare_cuda || !has_cuda);
  } catch (const NoDeviceError&) {
    if (has_cuda || rules.needs_a_target) throw;
    return {any_target, false};
  }
}

}  // namespace

host::ExtensionCode take_host_code(const Plan& plan, Products& products) {
  Entry& entry = products.library.value().entry;
  host::ExtensionCode code{
      take_library(plan, entry.sections), {}, {}, cuda_release_of(entry.id.builder)};
  for (const auto& [unit, is_cuda] : plan.files)
    code.files.push_back({is_cuda, has_per_thread_stream(unit->flags)});
  const Flags& flags = plan.files[0].unit->flags;
  code.has_libtorch = flags.installed != nullptr;
  code.is_strict = flags.is_strict();
  code.calls_other_code = code.has_libtorch || !plan.link_inputs.words.empty();
  return code;
}

LoadedExtension load_extension(const std::shared_ptr<Engine>& engine,
                               const ExtensionRequest& request, const Settings& settings,
                               const LoadRules& rules) {
  const auto shelf = std::make_shared<FileShelf>();
  if (request.sources.empty())
    throw ArgumentError(
        concat("the extension ", request.name, " has no source.\nGive it at least one."));
  const bool may_defer = !all_kernels_setting() && !rules.all_kernels;
  const Choice choice = target_for(*engine, request, settings, rules);
  const LoadContext context = engine->context(settings, choice.target);
  LoadContext first = context;
  first.is_compiling_forbidden |= !rules.may_compile;
  Obtained obtained = obtain_extension(
      first, request, may_defer ? Plan::Deferring::if_large : Plan::Deferring::never, shelf);
  const Plan& plan = obtained.plan;
  Products& products = obtained.products;
  warn_of_unknown_flags(settings, plan);
  engine->count_load(products);
  tell_messages(context, plan, products);
  shelf->seal();
  host::ExtensionCode host_code = take_host_code(plan, products);

  const auto make_module = [&](Plan own, DeviceCode code) {
    return std::make_shared<LoadedModule>(engine, settings, std::move(own), std::move(code),
                                          LoadedModule::Rules{choice.follows_device});
  };
  const auto modules = std::make_shared<LoadedModules>();
  modules->engine = engine;
  modules->choice = choice;
  modules->files = plan.files;
  const auto linked = products.linked
                          ? make_module(plan, take_device_code(plan, products, 0, choice.target))
                          : nullptr;
  for (std::size_t i = 0; i < plan.files.size(); ++i) {
    modules->of_file.push_back(linked);
    if (const Products::File& file = products.files[i]; file.is_deferred) {
      modules->of_file.back() = std::make_shared<DeferredModule>(
          engine, settings, choice.follows_device, context, plan.files[i], file.host.value().entry);
    } else if (plan.files[i].is_cuda && !linked) {
      modules->of_file.back() = make_module(Plan{{plan.files[i]}, {}},
                                            take_device_code(plan, products, i, choice.target));
    }
  }
  if (environment("CUBINET_RECORD") && products.count_kernels() >= Plan::kernels_of_a_large_one)
    modules->on_use = recorder_of_uses(*engine, request, context);
  host_code.device_side = modules;
  engine->record(request, context);
  std::string digest = digest_of_load(products, host_code, choice.follows_device);
  return {std::move(host_code),
          std::move(digest),
          products.from_cache(),
          {plan.files, shelf},
          decode_fields(products.library.value().entry.sections.at("exports")).value_or(Fields()),
          std::make_shared<const ExtensionKernels>(context, plan.files)};
}

std::string build_library(Engine& engine, const ExtensionRequest& request,
                          const Settings& settings) {
  const LoadContext context = engine.context(settings, any_target);
  Plan plan = plan_of(request, std::make_shared<FileShelf>(),
                      std::make_shared<const Installed>(find_python(context.package_dirs)));
  plan.link_inputs = find_link_inputs(request.link_flags, context.package_dirs);
  Products products = obtain(context, plan);
  Sections& sections = products.library.value().entry.sections;
  if (sections.contains("openmp")) {
    throw UnsupportedError(concat(request.name,
                                  " uses OpenMP, which cubinet brings only to torch's extensions.\n"
                                  "Install g++, or make it a CppExtension."));
  }
  return with_library_folders(std::move(sections.at("library")), plan.link_inputs);
}

}  // namespace cubinet::detail

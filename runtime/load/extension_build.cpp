#include "runtime/load/extension_build.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/device_link.hpp"
#include "runtime/compile/host_pass.hpp"
#include "runtime/deploy/manifest.hpp"
#include "runtime/load/private_variables.hpp"
#include "runtime/load/side_by_side.hpp"

namespace cubinet::detail::glue {
namespace {

using UnitPointer = std::shared_ptr<const Unit>;

bool has_per_thread_stream(const Flags& flags) {
  const std::string& lines = flags.search.definitions;
  const std::size_t last = lines.rfind(" CUDA_API_PER_THREAD_DEFAULT_STREAM");
  return flags.per_thread_stream || (last != std::string::npos &&
                                     std::string_view(lines).substr(0, last).ends_with("#define"));
}

/// Empty unless their device code is to be linked. A bundle from before entries had a revision has
/// a cubin for each file instead.
CudaUnits units_to_link(const BuildContext& context, const ExtensionRequest& request,
                        CudaUnits units) {
  bool must_link = false;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (!request.sources[i].is_cuda) units[i] = nullptr;
    if (must_link || !units[i] || !units[i]->flags.relocatable) continue;
    BuildContext bundles_only = context;
    bundles_only.store.reset();
    bundles_only.only_at_hand = true;
    bundles_only.log = nullptr;
    try {
      must_link = build_glue(bundles_only, *units[i], true).sections.contains("revision");
    } catch (const NotAtHand&) {
      must_link = true;
    }
  }
  return must_link ? units : CudaUnits();
}

/// Every pass of every file.
struct Passes {
  Passes(const BuildContext& context, const ExtensionRequest& request,
         const std::vector<UnitPointer>& units)
      : to_link(units_to_link(context, request, units)),
        objects(to_link.size()),
        kernels(units.size()),
        glue(units.size()) {
    std::vector<BuildTask> tasks;
    // Kernel passes can take minutes. They come after the C++ files, which are quick and hold most
    // of what may be refused.
    for (const bool is_cuda : {false, true}) {
      for (std::size_t i = 0; i < units.size(); ++i) {
        if (request.sources[i].is_cuda != is_cuda) continue;
        if (is_cuda) {
          tasks.emplace_back(
              [&, i](const BuildContext& own) { build_device_side(own, *units[i], i); });
          tasks.back().is_slow = true;
        }
        tasks.emplace_back([&, i, is_cuda](const BuildContext& own) {
          glue[i] = build_glue(own, *units[i], is_cuda);
        });
      }
    }
    // A hit takes less time than starting a thread.
    BuildContext quick = context;
    quick.only_at_hand = true;
    auto next = tasks.begin();
    try {
      for (; next != tasks.end(); ++next) (*next)(quick);
    } catch (const NotAtHand&) {
      run_side_by_side(context, {next, tasks.end()});
    }
    if (!to_link.empty()) linked = link_device_code(context, to_link, objects);
  }

  void build_device_side(const BuildContext& context, const Unit& unit, std::size_t file) {
    if (to_link.empty()) {
      kernels[file] = build_kernels(context, unit);
    } else {
      objects[file] = build_relocatable(context, unit);
    }
  }

  /// Files from different releases may disagree on the layout of `std::string`, or on a name.
  [[nodiscard]] bool have_one_builder() const {
    std::set<std::string> builders{"", linked.id.builder};
    for (const auto& each : objects) builders.insert(each.id.builder);
    for (const auto& each : kernels) builders.insert(each.id.builder);
    for (const auto& each : glue) builders.insert(each.id.builder);
    return builders.size() <= 2;
  }

  [[nodiscard]] bool from_cache() const {
    const auto is_hit = [](const Built& each) {
      return each.id.builder.empty() || each.from_cache;
    };
    const auto is_code_hit = [](const DeviceCode& each) {
      return each.id.builder.empty() || each.binary.from_cache;
    };
    return std::all_of(glue.begin(), glue.end(), is_hit) &&
           std::all_of(objects.begin(), objects.end(), is_hit) &&
           std::all_of(kernels.begin(), kernels.end(), is_code_hit) && is_code_hit(linked);
  }

  // With `-rdc`, these three stand in for `kernels`.
  CudaUnits to_link;
  std::vector<Built> objects;
  DeviceCode linked;

  std::vector<DeviceCode> kernels;  ///< empty for a file that is not CUDA
  std::vector<Built> glue;
};

}  // namespace

ExtensionCode build_extension(const std::shared_ptr<Engine>& engine,
                              const ExtensionRequest& request, const Settings& settings,
                              std::optional<int> device, bool spare_cuda) {
  std::vector<UnitPointer> units;
  for (const auto& file : request.sources)
    units.push_back(std::make_shared<Unit>(read_unit(request, file)));
  std::set<std::vector<std::string>> told;
  for (const UnitPointer& unit : units) {
    if (told.insert(unit->flags.unknown).second) warn_of_unknown_flags(settings, unit->flags);
  }
  const Choice choice = engine->choose_target(settings, device, spare_cuda);
  BuildContext context = engine->context(settings, choice.target);

  Passes passes(context, request, units);
  ExtensionCode code;
  code.from_cache = passes.from_cache();
  if (!passes.have_one_builder()) {
    context.own_builder_only = true;
    passes = Passes(context, request, units);
    code.from_cache &= passes.from_cache();
  }
  std::vector<DeviceCode>& kernels = passes.kernels;
  std::vector<Built>& glue = passes.glue;
  Fields ids;
  const auto make_module = [&](DeviceCode device_code, LoadedModule::Rebuild rebuild) {
    ids.insert(ids.end(), {device_code.id.key, device_code.id.builder});
    return std::make_shared<LoadedModule>(
        engine, settings, std::move(device_code), std::move(rebuild),
        LoadedModule::Rules{.follows_device = choice.follows_device},
        FirstPart(context, request.name));
  };
  std::shared_ptr<LoadedModule> linked;
  if (!passes.to_link.empty()) {
    linked = make_module(
        std::move(passes.linked),
        [all = passes.to_link](const BuildContext& other) { return build_linked(other, all); });
  }
  for (std::size_t i = 0; i < units.size(); ++i) {
    const UnitPointer& unit = units[i];
    const auto full_name = [unit](std::string_view name) {
      const SourceFile* file = unit->tree.find(name);
      return file != nullptr ? file->full_name() : std::string(name);
    };
    code.per_thread_files.push_back(has_per_thread_stream(unit->flags));
    code.cuda_release =
        leading_number(between(glue[i].id.builder, "-", ".").value_or("")).value_or(0);
    if (code.per_thread_files.back()) ids.emplace_back("per thread");
    code.is_legacy |= !glue[i].sections.contains("revision");
    code.objects.push_back({std::move(glue[i].sections.at("glue")), full_name});
    ids.insert(ids.end(), {glue[i].id.key, glue[i].id.target, glue[i].id.builder});
    if (!request.sources[i].is_cuda || linked) {
      code.modules.push_back(request.sources[i].is_cuda ? linked : nullptr);
      continue;
    }
    for (auto& name : keep_device_variables_private(code.objects.back().ptx, kernels[i]))
      code.unlinked_variables.emplace(i, std::move(name));
    code.modules.push_back(make_module(std::move(kernels[i]), [unit](const BuildContext& other) {
      return build_kernels(other, *unit);
    }));
  }
  const std::string entries = digest_of(ids);
  code.link_record = LinkRecord(context, request.name, digest_of({entries, request.torch_version}));
  // Code for a named target cannot stand in for code that follows the device.
  code.digest = concat(entries, choice.follows_device ? "" : " fixed");
  engine->count_load(code.from_cache);
  record(request, context);
  return code;
}

}  // namespace cubinet::detail::glue

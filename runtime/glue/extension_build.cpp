#include "runtime/glue/extension_build.hpp"

#include "cache/digest.hpp"
#include "runtime/compiler/side_by_side.hpp"
#include "runtime/deploy/manifest.hpp"
#include "runtime/glue/glue_pass.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail::glue {
namespace {

using UnitPointer = std::shared_ptr<const Unit>;

/// Every pass of every file.
struct Passes {
  Passes(const BuildContext& context, const ExtensionRequest& request,
         const std::vector<UnitPointer>& units)
      : kernels(units.size()), glue(units.size()) {
    std::vector<BuildTask> tasks;
    // Kernel passes can take minutes. They come after the C++ files, which are quick and hold most
    // of what may be refused.
    for (const bool is_cuda : {false, true}) {
      for (std::size_t i = 0; i < units.size(); ++i) {
        if (request.sources[i].is_cuda != is_cuda) continue;
        if (is_cuda)
          tasks.emplace_back(
              [&, i](const BuildContext& own) { kernels[i] = build_kernels(own, *units[i]); });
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
  }

  /// Files from different releases may disagree on the layout of `std::string`, or on a name.
  [[nodiscard]] bool have_one_builder() const {
    std::set<std::string> builders{""};
    for (const auto& each : kernels) builders.insert(each.id.builder);
    for (const auto& each : glue) builders.insert(each.id.builder);
    return builders.size() <= 2;
  }

  [[nodiscard]] bool from_cache() const {
    return std::all_of(glue.begin(), glue.end(),
                       [](const Built& each) { return each.from_cache; }) &&
           std::all_of(kernels.begin(), kernels.end(), [](const DeviceCode& each) {
             return each.id.builder.empty() || each.binary.from_cache;
           });
  }

  std::vector<DeviceCode> kernels;  ///< empty for a file that is not CUDA
  std::vector<Built> glue;
};

}  // namespace

ExtensionCode build_extension(const std::shared_ptr<Engine>& engine,
                              const ExtensionRequest& request, const Settings& settings,
                              std::optional<int> device) {
  std::vector<UnitPointer> units;
  for (const auto& file : request.sources)
    units.push_back(std::make_shared<Unit>(read_unit(request, file)));
  const auto cuda = std::find_if(units.begin(), units.end(), [](const UnitPointer& unit) {
    return !unit->flags.unknown.empty();
  });
  if (cuda != units.end()) warn_of_unknown_flags(settings, (*cuda)->flags);
  const Choice choice = engine->choose_target(settings, device);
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
  for (std::size_t i = 0; i < units.size(); ++i) {
    const UnitPointer& unit = units[i];
    const auto full_name = [unit](std::string_view name) {
      const SourceFile* file = unit->tree.find(name);
      return file != nullptr ? file->full_name() : std::string(name);
    };
    code.is_legacy |= !glue[i].sections.contains("revision");
    code.objects.push_back({std::move(glue[i].sections.at("glue")), full_name});
    for (const EntryId* id : {&glue[i].id, &kernels[i].id})
      ids.insert(ids.end(), {id->key, id->target, id->builder});
    auto& module = code.modules.emplace_back();
    if (!request.sources[i].is_cuda) continue;
    const auto rebuild = [unit](const BuildContext& other) { return build_kernels(other, *unit); };
    module =
        std::make_shared<LoadedModule>(engine, settings, std::move(kernels[i]), rebuild,
                                       LoadedModule::Rules{.follows_device = choice.follows_device},
                                       FirstPart(context, request.name));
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

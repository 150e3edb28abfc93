#include "runtime/glue/extension_build.hpp"

#include "cache/digest.hpp"
#include "runtime/compiler/side_by_side.hpp"
#include "runtime/glue/glue_pass.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail::glue {
namespace {

using UnitPointer = std::shared_ptr<const Unit>;

std::vector<UnitPointer> read_units(const ExtensionRequest& request) {
  Flags host;
  host.search.folders = request.include_dirs;
  Flags cuda = host;
  read_host_flags(request.host_flags, host);
  read_nvcc_flags(request.cuda_flags, cuda);
  warn_of_unknown_flags(request.settings, cuda);

  std::vector<UnitPointer> units;
  for (const auto& [source, is_cuda] : request.sources) {
    Unit unit(source, is_cuda ? cuda : host);
    std::string& definitions = unit.flags.search.definitions;
    for (const auto& [name, value] : request.optional_macros) {
      if (unit.tree.has_macro_includes() || contains(definitions, name) ||
          unit.tree.mentions(name)) {
        definitions.insert(0, concat("#define ", name, ' ', value, '\n'));
      }
    }
    units.push_back(std::make_shared<Unit>(std::move(unit)));
  }
  return units;
}

}  // namespace

ExtensionCode build_extension(const std::shared_ptr<Engine>& engine,
                              const ExtensionRequest& request) {
  const auto units = read_units(request);
  const Choice choice = engine->choose_target(request.settings, request.device);
  const BuildContext context = engine->context(request.settings, choice.target);

  std::vector<DeviceCode> kernels(units.size());
  std::vector<Built> glue(units.size());
  std::vector<BuildTask> tasks;
  // The kernel passes take longest, so they start first.
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (request.sources[i].is_cuda)
      tasks.emplace_back(
          [&, i](const BuildContext& own) { kernels[i] = build_kernels(own, *units[i]); });
  }
  for (std::size_t i = 0; i < units.size(); ++i) {
    tasks.emplace_back([&, i](const BuildContext& own) {
      glue[i] = build_glue(own, *units[i], request.sources[i].is_cuda);
    });
  }
  run_side_by_side(context, tasks);

  ExtensionCode code;
  Fields digests;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const UnitPointer& unit = units[i];
    const auto full_name = [unit](std::string_view name) {
      const SourceFile* file = unit->tree.find(name);
      return file != nullptr ? file->full_name() : std::string(name);
    };
    code.objects.push_back({std::move(glue[i].sections.at("glue")), full_name});
    digests.insert(digests.end(),
                   {digest(code.objects.back().ptx), digest(kernels[i].binary.cubin)});
    code.from_cache &= glue[i].from_cache;
    auto& module = code.modules.emplace_back();
    if (!request.sources[i].is_cuda) continue;
    code.from_cache &= kernels[i].binary.from_cache;
    const auto rebuild = [unit](const BuildContext& other) { return build_kernels(other, *unit); };
    module = std::make_shared<LoadedModule>(
        engine, request.settings, std::move(kernels[i]),
        choice.follows_device ? LoadedModule::Rebuild(rebuild) : nullptr, false);
  }
  code.digest = digest_of(digests);
  engine->count_load(code.from_cache);
  return code;
}

}  // namespace cubinet::detail::glue

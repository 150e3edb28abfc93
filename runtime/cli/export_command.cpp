#include "runtime/cli/commands.hpp"
#include "runtime/deploy/exporting.hpp"

namespace cubinet::detail {

int ExportCommand::run(const CommandContext& context) const {
  const std::vector<Request> loads = loads_in(manifest, context);
  const std::vector<Target> targets = targets_named(archs, context);
  // Nothing is written unless all can be.
  std::map<std::string, std::vector<Entry>> exports;
  for (const Request& load : loads) {
    const auto* extension = std::get_if<ExtensionRequest>(&load);
    if (extension == nullptr) continue;
    std::vector<Entry> entries;
    for (const Target target : targets) {
      LoadContext own = context.engine->context(context.settings, target);
      own.cache.bundles = nullptr;
      std::ranges::move(entries_to_export(own, *extension), std::back_inserter(entries));
    }
    if (entries.empty()) {
      print(concat("left out ", extension->name, ", which has no TORCH_LIBRARY\n"));
    } else if (!exports.emplace(extension->name, std::move(entries)).second) {
      throw ArgumentError(concat(manifest, " has several loads named ", extension->name,
                                 ", and a program can have only one.\nRemove the others."));
    }
  }
  if (exports.empty()) {
    throw ArgumentError(concat(manifest,
                               " has no extension that registers an operator.\n"
                               "Only those that use TORCH_LIBRARY can be called without Python."));
  }
  for (const auto& [name, entries] : exports)
    print(concat("wrote ", to_text(write_export(to_path(folder), name, entries)), '\n'));
  return 0;
}

}  // namespace cubinet::detail

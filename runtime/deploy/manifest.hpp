// A list of loads, as JSON (docs/deploying.md). Its paths are relative to its own folder.
#pragma once

#include <variant>

#include "runtime/load/extension_build.hpp"

namespace cubinet::detail {

struct KernelLoad {
  Source source;
  std::string name;
  Options options;
};

using Load = std::variant<KernelLoad, glue::ExtensionRequest>;

inline constexpr std::size_t max_manifest_loads = 10'000;

/// With each list of defines expanded. Throws `ArgumentError`, naming the place of the mistake.
std::vector<Load> read_manifest(std::string_view text, const Path& file);

/// `text`, which may be empty, with `load` at its end; or nothing if it is there already.
std::optional<std::string> add_to_manifest(std::string_view text, const Path& file,
                                           const Load& load);

/// Adds `load` to the manifest that `CUBINET_RECORD` names, if any. A failure is a warning.
void record(const Load& load, const BuildContext& context);

}  // namespace cubinet::detail

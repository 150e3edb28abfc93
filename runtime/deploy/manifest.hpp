// A list of loads, as JSON (docs/deploying.md). Its paths are relative to its own folder.
#pragma once

#include "runtime/load/load_context.hpp"
#include "runtime/load/request.hpp"

namespace cubinet::detail {

inline constexpr std::size_t max_manifest_loads = 10'000;

/// With each list of defines expanded. Throws `ArgumentError`, naming the place of the mistake.
std::vector<Request> read_manifest(std::string_view text, const Path& file);

/// `text`, which may be empty, with `load` at its end; or nothing if it is there already. The
/// symbols that an extension has used are added to those that it has there.
std::optional<std::string> add_to_manifest(std::string_view text, const Path& file,
                                           const Request& load);

/// Adds `load` to the manifest that `CUBINET_RECORD` names, if any. A failure is a warning.
void record(const Request& load, const LoadContext& context);

}  // namespace cubinet::detail

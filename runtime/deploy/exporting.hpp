// An extension for a libtorch program with no Python: `NAME.so`, which is runtime/launcher, and
// `NAME.bundle`, which has its host code and all its kernels. It needs no source and no compiler.
#pragma once

#include "runtime/load/extension.hpp"

namespace cubinet::detail {

/// For one target. They are keyed by their places in the extension, and serve no other load.
std::vector<Entry> entries_to_export(const LoadContext& context, const ExtensionRequest& request);

/// Writes both files, and the libraries of cubinet's that they need. Returns the first's path.
Path write_export(const Path& folder, const std::string& name, const std::vector<Entry>& entries);

/// Runs the extension's initialisers, which register its operators with libtorch.
void start_export(const std::shared_ptr<Engine>& engine, const Path& library);

}  // namespace cubinet::detail

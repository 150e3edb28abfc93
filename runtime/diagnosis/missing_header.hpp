#pragma once

#include <string>

#include "runtime/base/blockers.hpp"
#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// What to do, if `wanted` would be in a git submodule that is empty.
std::optional<std::string> explain_empty_submodule(const Path& wanted);

/// Whose fault it is, and what to do. `includer` is null if it is not one of the user's files.
std::pair<Fault, std::string> explain_missing_header(const std::string& header,
                                                     const SourceFile* includer,
                                                     const SourceTree& tree,
                                                     const Toolchain& toolchain);

}  // namespace cubinet::detail

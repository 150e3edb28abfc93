#pragma once

#include <string>

#include "runtime/compiler/blockers.hpp"
#include "runtime/compiler/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Throws for a failed compile: `UnsupportedError` if the limit is ours, `ToolchainError` if one of
/// CUDA's headers is not installed, and otherwise `CompileError`. The message leads with the first
/// error, at the nearest line of the user's own.
[[noreturn]] void report_failure(const std::string& log, const SourceTree& tree,
                                 const Toolchain& toolchain);

}  // namespace cubinet::detail

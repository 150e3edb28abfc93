#pragma once

#include <string>

#include "runtime/compiler/blockers.hpp"
#include "runtime/compiler/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Reports the blockers of a failed compile, each at the nearest line of the user's own.
[[noreturn]] void report_failure(const std::string& log, const SourceTree& tree,
                                 const Toolchain& toolchain);

}  // namespace cubinet::detail

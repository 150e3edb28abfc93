#pragma once

#include <string>

#include "runtime/base/blockers.hpp"
#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// The line, and a caret under it unless `column` is 0.
std::string excerpt_of(std::string_view source, int column);

/// Reports the blockers of a failed compile, each at the nearest line of the user's own.
[[noreturn]] void report_failure(const std::string& log, const SourceTree& tree,
                                 const Toolchain& toolchain);

}  // namespace cubinet::detail

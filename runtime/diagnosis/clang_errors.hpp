#pragma once

#include "runtime/base/blockers.hpp"
#include "runtime/nvrtc/clang_report.hpp"
#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Says of each whether it is the user's mistake, or a gap in the stand-ins for torch and pybind11.
[[noreturn]] void report_clang_errors(const std::vector<ClangError>& errors, const std::string& log,
                                      const SourceTree& tree, const Toolchain& toolchain);

}  // namespace cubinet::detail

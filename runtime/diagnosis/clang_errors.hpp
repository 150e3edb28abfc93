#pragma once

#include "runtime/base/blockers.hpp"
#include "runtime/nvrtc/clang_report.hpp"
#include "runtime/nvrtc/flags.hpp"
#include "runtime/nvrtc/toolchain.hpp"

namespace cubinet::detail {

/// Says of each whether it is the user's mistake, or a gap in the stand-ins for torch and pybind11.
/// With the real headers there is no such gap.
[[noreturn]] void report_clang_errors(const std::vector<ClangError>& errors, const std::string& log,
                                      const SourceTree& tree, const Flags& flags,
                                      const Toolchain& toolchain);

}  // namespace cubinet::detail

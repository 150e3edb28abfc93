// Runs Clang on a unit, and reports its errors.
#pragma once

#include "runtime/compile/compilation.hpp"
#include "runtime/nvrtc/clang_report.hpp"

namespace cubinet::detail {

struct ClangResult {
  std::string code;    ///< an object, or PTX
  ClangReport report;  ///< whose offsets are those of the user's own text
};

/// `names` are as a job of that kind has them. The compilation learns of the headers that macros
/// name. Throws the errors in the source.
ClangResult run_clang_on(Compilation& compilation, bool is_cuda, Job::Kind kind,
                         const std::function<Fields(const SourceTree&)>& names,
                         const std::function<void(ClangReport)>& hear_early = nullptr);

}  // namespace cubinet::detail

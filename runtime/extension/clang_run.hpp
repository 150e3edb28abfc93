// Runs Clang on a unit, and reports its errors.
#pragma once

#include "runtime/extension/clang_command.hpp"
#include "runtime/nvrtc/clang_report.hpp"

namespace cubinet::detail {

struct ClangResult {
  std::string code;    ///< an object, or PTX
  ClangReport report;  ///< whose offsets are those of the user's own text
  /// Those of the device functions that PTX was made without. They matter if it does not assemble.
  std::vector<ClangError> set_aside;
};

/// `names` are as a job of that kind has them. The compilation learns of the headers that macros
/// name, and of the system's. Throws the errors in the source.
ClangResult run_clang_on(Compilation& compilation, ClangRun how,
                         const std::function<Fields(const SourceTree&)>& names,
                         const std::function<void(ClangReport)>& hear_early = nullptr);

/// Throws if device code calls one of the user's host functions, which NVRTC allows and nvcc does
/// not.
void refuse_calls_of_host_code(const Compilation& compilation);

/// The bytes of what `installed_header_text` gives. Nothing if that does not compile.
std::optional<std::string> precompile_installed_header(const CompileContext& context,
                                                       const Unit& unit, bool is_cuda);

}  // namespace cubinet::detail

// Compiles the kernels that a file's host code has. NVRTC gets those that it can be asked for by
// name, and Clang's own back end the rest.
#pragma once

#include "runtime/compile/compilation.hpp"
#include "runtime/nvrtc/clang_report.hpp"

namespace cubinet::detail {

/// Gives nothing if these kernels would behave otherwise than among the file's others, or once they
/// are no longer wanted.
std::optional<Sections> compile_some_kernels(Compilation& compilation, const ClangReport& report,
                                             const Fields& symbols,
                                             const std::function<bool()>& is_wanted = nullptr);

/// One kernel by itself: its `cubin`, `ptx`, the assembler's `log`, and its `symbol` in those.
Sections inspect_kernel(Compilation& compilation, const ClangReport& report,
                        const std::string& symbol);

/// With its variables too. What `is_linked` is left as PTX.
Sections compile_all_kernels(Compilation& compilation, const ClangReport& report, bool is_linked);

}  // namespace cubinet::detail

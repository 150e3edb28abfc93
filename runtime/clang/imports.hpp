// Sends host code's calls of cubinet, of CUDA's runtime and of NVIDIA's libraries through a table,
// which the runtime fills in. So a library depends on none of them by name.
#pragma once

#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

#include "runtime/nvrtc/clang_report.hpp"

namespace cubinet::detail {

/// Returns the array of `cubinet_abi::Import`.
llvm::GlobalVariable* route_imports(clang::CodeGenerator& generator, ClangReport& report);

/// A private constant, with a zero at its end.
llvm::Constant* text_in(llvm::Module& module, llvm::StringRef text);

}  // namespace cubinet::detail

// The expressions by which NVRTC is asked for a kernel or a device variable.
#pragma once

#include <clang/AST/Decl.h>

namespace cubinet::detail {

/// Empty if it has no name at the end of its file, if it is one of CUDA's own, or if NVRTC's
/// stand-ins for the standard library may lay one of its parameters out otherwise.
std::string expression_for(const clang::FunctionDecl& kernel);
std::string expression_for(const clang::VarDecl& variable);

}  // namespace cubinet::detail

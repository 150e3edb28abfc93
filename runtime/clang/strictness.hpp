#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/Basic/Diagnostic.h>

namespace cubinet::detail {

/// Whether nvcc would at most warn where Clang gives this error. Then, unless a repair is known to
/// keep the code's meaning, the gap is ours.
bool is_taken_by_nvcc(const clang::Diagnostic& error, const clang::ASTContext& tree);

/// `threadIdx` and its like are nvcc's `uint3` or `dim3`, and have classes of their own in Clang.
bool is_about_a_builtin_variable(const clang::Diagnostic& error);

}  // namespace cubinet::detail

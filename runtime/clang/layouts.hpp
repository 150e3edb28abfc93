// Classes that NVRTC may lay out otherwise than host code does. A kernel that uses one goes through
// Clang's own back end, which agrees with the host.
#pragma once

#include <clang/AST/DeclCXX.h>

namespace cubinet::detail {

/// Whether the type is, holds or points to such a class.
bool may_be_laid_out_otherwise(clang::QualType type, const clang::ASTContext& tree);

/// The same for its parameters and, on Windows, its template arguments.
bool may_be_laid_out_otherwise(const clang::FunctionDecl& kernel);

/// On Windows NVRTC follows MSVC's rules, and host code MinGW's. This tells whether they may differ
/// for the class itself, whatever its parts are like.
bool may_differ_under_msvc(const clang::CXXRecordDecl& record);

}  // namespace cubinet::detail

#pragma once

#include <clang/AST/ASTContext.h>

namespace cubinet::detail {

/// If a destructor throws after a function's result or a variable has been made, but before the
/// statement is over, Clang's code never destroys that object. This makes an error of each such
/// place in the user's files.
void refuse_lost_objects(clang::ASTContext& tree);

}  // namespace cubinet::detail

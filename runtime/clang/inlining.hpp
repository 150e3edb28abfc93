#pragma once

#include <llvm/IR/Module.h>

namespace cubinet::detail {

/// LLVM lets a function grow without end, as g++ does not, and its time grows with the square of a
/// function's length. So only the first of a function's many heavy calls may be inlined.
void limit_inlining(llvm::Module& module);

}  // namespace cubinet::detail

#pragma once

#include "runtime/source/edits.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// NVRTC's `pow(float, int)` gives a `float` where C++'s gives a `double`, and no declaration can
/// hide it. So an unqualified call goes to stand_ins/glue.h, unless the tree may have its own
/// `pow`.
void redirect_pow_calls(const SourceTree& tree, Tokens tokens, Edits& edits);

}  // namespace cubinet::detail

#pragma once

#include "runtime/source/edits.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// A header may declare a function template that one source defines and only uses. Other files can
/// call those instances if g++ has not inlined them away, as NVRTC always would. So this keeps each
/// such definition in `tokens`, which are the source's, from being inlined.
void keep_shared_templates(const SourceTree& tree, Tokens tokens, Edits& edits);

}  // namespace cubinet::detail

#pragma once

#include "runtime/rewrite/edits.hpp"

namespace cubinet::detail {

/// g++ and nvcc take C's `(float2){x, y}` to mean `float2{x, y}`. NVRTC refuses it.
void rewrite_compound_literals(Tokens tokens, Edits& edits);

}  // namespace cubinet::detail

// NVRTC takes each byte of a literal for a character, has no UTF-8 for `\u`, and lacks GNU's `\e`.
#pragma once

#include "runtime/rewrite/edits.hpp"

namespace cubinet::detail {

/// Respells the literals that NVRTC would give other values than g++ does.
void respell_literals(Tokens tokens, Edits& edits);

}  // namespace cubinet::detail

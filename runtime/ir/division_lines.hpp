#pragma once

#include "runtime/ir/module.hpp"

namespace cubinet::detail::ir {

/// NVRTC turns a division of 64 bits into a test and two divisions, and gives none of them a line.
/// They would seem to be part of whatever stands before them in the PTX. This gives each division
/// the position of what runs next, which is nearly always the rest of its own statement.
void place_divisions(Function& function);

}  // namespace cubinet::detail::ir

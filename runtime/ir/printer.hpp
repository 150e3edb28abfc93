#pragma once

#include "runtime/ir/module.hpp"

namespace cubinet::detail::ir {

/// For people. `r16` is the register at offset 16, `[16]` that place in the frame, and a constant
/// is shown as its value. The module must have no flaw.
std::string to_text(const Module& module);

}  // namespace cubinet::detail::ir

#pragma once

#include "runtime/ir/module.hpp"

namespace cubinet::detail::ir {

/// The first flaw, if there is one. In a module with none, each instruction has a type that its
/// opcode takes, each operand is in its frame, each jump is within its function, and each index
/// names something. The linker and the interpreter check none of that again.
std::optional<std::string> find_flaw(const Module& module);

}  // namespace cubinet::detail::ir

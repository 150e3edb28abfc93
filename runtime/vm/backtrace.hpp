// The calls that are under way, as the user's functions and lines.
#pragma once

#include <functional>

#include "runtime/vm/code.hpp"

namespace cubinet::detail::vm {

/// One call that has not returned.
struct Activation {
  const Function* function;
  Frame frame;
  const Instruction* volatile at;  ///< a signal's handler may read it
  Activation* caller;
};

/// Gives `write` a line for each of the user's functions, the innermost first, and inlined ones
/// too. The middle of a long list is left out. It allocates nothing, so a signal's handler may
/// call it.
void write_backtrace(const Activation* innermost,
                     const std::function<void(std::string_view)>& write);

}  // namespace cubinet::detail::vm

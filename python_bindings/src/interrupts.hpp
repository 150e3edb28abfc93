// Lets Ctrl-C stop a wait for the compiler.
#pragma once

#include <optional>

#include "python_bindings/src/interpreter_state.hpp"

namespace cubinet::python {

/// Releases the GIL, for something that may compile.
///
/// Python handles signals only on its main thread, which sleeps through a backward pass. So once
/// autograd's thread has polled, Ctrl-C goes to it until this ends, and its error wakes the other.
class Waiting {
 public:
  Waiting();
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting();

 private:
  std::optional<GilReleased> unlocked_{std::in_place};
};

/// Throws what a signal has raised.
void poll_for_interrupts();

}  // namespace cubinet::python

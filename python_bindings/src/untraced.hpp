#pragma once

#include "python_bindings/src/interpreter_state.hpp"

namespace cubinet::python {

/// In a compiled model, `torch.compile` would trace the package's own Python when C++ calls it, and
/// fail on some. This turns that off for a scope, as `torch.compiler.disable` does.
class Untraced {
 public:
  Untraced();
  Untraced(const Untraced&) = delete;
  Untraced& operator=(const Untraced&) = delete;
  ~Untraced();

 private:
  nb::object previous_;
};

}  // namespace cubinet::python

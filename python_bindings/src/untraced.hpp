#pragma once

#include "python_bindings/src/framework.hpp"

namespace cubinet::python {

/// In a compiled model, `torch.compile` would trace the package's own Python when C++ calls it, and
/// fail on some. This turns that off for a scope, as `torch.compiler.disable` does.
Suspension untraced();

}  // namespace cubinet::python

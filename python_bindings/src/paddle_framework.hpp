#pragma once

#include "python_bindings/src/framework.hpp"

namespace cubinet::python {

/// It is never freed. Its other half is the package cubinet/_paddle.
Framework& paddle_framework();

}  // namespace cubinet::python

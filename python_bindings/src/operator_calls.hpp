#pragma once

#include <string_view>

#include "python_bindings/src/interpreter_state.hpp"

namespace cubinet::python {

/// Calls an ATen operator. `_operators.py` chooses how, once for each list of argument types.
nb::object call_operator(std::string_view name, const nb::tuple& arguments);

}  // namespace cubinet::python

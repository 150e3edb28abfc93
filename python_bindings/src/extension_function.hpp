// A function that an extension has bound, as Python calls it.
#pragma once

#include "python_bindings/src/extension_call.hpp"

namespace cubinet::python {

nb::object make_function(RunningExtension& running, const cubinet_abi::Binding& binding);

void bind_extension_functions(nb::module_& module);

}  // namespace cubinet::python

#pragma once

#include "python_bindings/src/interpreter_state.hpp"
#include "runtime/load/loaded_module.hpp"

namespace cubinet::python {

/// An int, or up to three. `keyword` is for messages.
Dim3 read_shape(nb::handle object, const char* keyword);

/// From a launch's keywords, of which it ignores the stream.
Launch read_launch(const nb::dict& keywords);

/// `kernel(*arguments, grid=..., block=...)`, in the vectorcall convention.
void launch(detail::LoadedKernel& kernel, std::span<PyObject* const> arguments, PyObject* keywords);

}  // namespace cubinet::python

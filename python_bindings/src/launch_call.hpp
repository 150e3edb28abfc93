#pragma once

#include "python_bindings/src/interpreter_state.hpp"
#include "runtime/load/loaded_module.hpp"

namespace cubinet::python {

/// `cubinet.Pointer`: an address or a tensor, to be passed unchecked.
struct UncheckedPointer {
  nb::object target;
};

/// `kernel(*arguments, grid=..., block=...)`, in the vectorcall convention.
void launch(detail::LoadedKernel& kernel, PyObject* const* arguments, std::size_t count,
            PyObject* keywords);

}  // namespace cubinet::python

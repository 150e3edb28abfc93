// `cubinet.Kernel`.
#pragma once

#include "python_bindings/src/interpreter_state.hpp"
#include "runtime/load/loaded_module.hpp"

namespace cubinet::python {

void bind_kernel_type(nb::module_& module);

/// `origin` is what `__reduce__` returns.
nb::object make_kernel(std::unique_ptr<detail::LoadedKernel> kernel, nb::object origin);
/// Throws `ArgumentError` for a template that deduces its types.
detail::LoadedKernel& kernel_in(nb::handle object);

}  // namespace cubinet::python

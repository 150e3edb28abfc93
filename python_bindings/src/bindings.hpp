// The parts of the `_native` module.
#pragma once

#include <nanobind/nanobind.h>

namespace cubinet::python {

void bind_kernels(nanobind::module_& module);
void bind_wrappers(nanobind::module_& module);
void bind_tuning(nanobind::module_& module);
void bind_xla(nanobind::module_& module);
void bind_extensions(nanobind::module_& module);

}  // namespace cubinet::python

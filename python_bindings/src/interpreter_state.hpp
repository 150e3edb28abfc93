// What the bindings keep for the life of the process. The GIL guards all of it.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <string>

#include "python_bindings/src/gil.hpp"
#include "runtime/load/engine.hpp"

namespace cubinet::python {

namespace nb = nanobind;

const std::shared_ptr<detail::Engine>& engine();

/// Settings for a load from Python: its packages, its warnings and its Ctrl-C.
Settings load_settings();

/// An attribute of one of the package's Python modules, such as `_core.errors`.
Callback package_attribute(const char* module, const char* name);

/// An interned string that is never freed.
inline nb::handle interned(const char* text) { return PyUnicode_InternFromString(text); }

/// Text that may not be valid UTF-8, such as a compiler's log.
nb::str to_str(std::string_view text);

/// Such as `a numpy.ndarray`, for messages.
std::string describe_type(nb::handle object);

/// Sets the Python error that matches the exception being handled.
void set_python_error() noexcept;

}  // namespace cubinet::python

#include "python_bindings/src/interpreter_state.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/interrupts.hpp"
#include "python_bindings/src/python_remote.hpp"
#include "runtime/api/assembly.hpp"
#include "runtime/base/text.hpp"
#include "runtime/host/exceptions.hpp"
#include "runtime/load/saved_log.hpp"

namespace cubinet::python {
namespace {

void set_error(const char* type, const std::exception& error) {
  PyErr_SetObject(package_attribute("_core.errors", type).ptr(), to_str(error.what()).ptr());
}

void set_compile_error(const char* name, const CompileError& error) {
  const Callback make = package_attribute("_core.errors", "Diagnostic");
  nb::list diagnostics;
  for (const auto& [file, line, column, message] : error.diagnostics) {
    diagnostics.append(make(to_str(file), line, column, to_str(message)));
  }
  const Callback type = package_attribute("_core.errors", name);
  const nb::str message = to_str(detail::message_with_saved_log(error));
  PyErr_SetObject(type.ptr(), type(message, to_str(error.log), diagnostics).ptr());
}

void translate() {
  try {
    throw;
  } catch (const UnsupportedError& error) {
    set_compile_error("UnsupportedError", error);
  } catch (const CompileError& error) {
    set_compile_error("CompileError", error);
  } catch (const ArgumentError& error) {
    set_error("ArgumentError", error);
  } catch (const LaunchError& error) {
    set_error("LaunchError", error);
  } catch (const ToolchainError& error) {
    set_error("ToolchainError", error);
  } catch (const NoDeviceError& error) {
    set_error("NoDeviceError", error);
  } catch (const Error& error) {
    set_error("Error", error);
  }
}

void write_status(const std::string& text) {
  if (!is_pythons_thread()) return;
  const GilHeld gil;
  package_attribute("_core.status", "write")(to_str(text));
}

}  // namespace

const std::shared_ptr<detail::Engine>& engine() {
  static const auto* const shared =
      new std::shared_ptr(detail::make_engine(make_remote(), write_status));
  return *shared;
}

Settings load_settings() {
  Settings settings;
  settings.package_dirs =
      nb::cast<std::vector<detail::Path>>(package_attribute("_core.frameworks", "package_dirs")());
  settings.warn = [](const std::string& warning) {
    const GilHeld gil;
    package_attribute("_core.errors", "warn")(to_str(warning));
  };
  settings.poll = poll_for_interrupts;
  return settings;
}

Callback package_attribute(const char* module, const char* name) {
  const StopsAtExit stops;
  return Callback(
      nb::getattr(nb::module_::import_(detail::concat("cubinet.", module).c_str()), name));
}

nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

std::string describe_type(nb::handle object) {
  if (object.is_none()) return "None";
  const std::string name = nb::inst_name(object).c_str();
  return (detail::contains("aeiou", name.substr(0, 1)) ? "an " : "a ") + name;
}

void set_python_error() noexcept {
  try {
    translate();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const detail::host::Raised& error) {
    const nb::object type =
        nb::getattr(nb::module_::import_("builtins"), error.type.c_str(), PyExc_RuntimeError);
    PyErr_SetObject(type.ptr(), to_str(error.what()).ptr());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
}

}  // namespace cubinet::python

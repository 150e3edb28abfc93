#include "python_bindings/src/untraced.hpp"

namespace cubinet::python {
namespace {

/// Invalid until `torch.compile` has been imported. None if this torch lacks the function.
nb::handle set_eval_frame() {
  static const nb::handle tracer = interned("torch._dynamo");
  static nb::handle found;
  if (!found && PyDict_GetItem(PyImport_GetModuleDict(), tracer.ptr()) != nullptr) {
    nb::object step = nb::module_::import_("torch");
    for (const char* name : {"_C", "_dynamo", "eval_frame", "set_eval_frame"})
      step = nb::getattr(step, name, nb::none());
    found = step.release();
  }
  return found;
}

}  // namespace

Suspension untraced() {
  const nb::handle set = set_eval_frame();
  nb::object previous = set && !set.is_none() ? set(nb::none()) : nb::none();
  return {
      previous.is_none() ? nb::object() : std::move(previous), [](nb::handle earlier) {
        Py_XDECREF(PyObject_CallFunctionObjArgs(set_eval_frame().ptr(), earlier.ptr(), nullptr));
      }};
}

}  // namespace cubinet::python

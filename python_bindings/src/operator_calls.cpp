#include "python_bindings/src/operator_calls.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <unordered_map>

#include "python_bindings/src/tensors.hpp"
#include "runtime/base/text.hpp"
#include "runtime/ir/ptx_reader.hpp"

namespace cubinet::python {

bool Operator::is_import(std::string_view name) {
  return name.starts_with("cubinet_atenJ") || name.starts_with("cubinet_torchJ");
}

void Operator::require(std::string_view name) {
  const auto lack =
      nb::cast<std::string>(package_attribute("_operators", "what_torch_lacks")(to_str(name)));
  if (!lack.empty()) throw detail::ptx::Unreadable(lack);
}

const Operator& Operator::of(const detail::glue::Function& import, std::string_view result_type) {
  // A program that has been called is never freed, so its functions keep their addresses.
  static auto& known = *new std::unordered_map<const void*, Operator>();
  if (const auto found = known.find(&import); found != known.end()) [[likely]]
    return found->second;
  const auto words = detail::split(import.name, 'J');
  Operator planned;
  planned.name = words.at(1);
  planned.arity = words.size() - 3;
  planned.result = HostType::parse(result_type);
  std::tie(planned.function_, planned.is_mutable) = nb::cast<std::pair<nb::object, bool>>(
      package_attribute("_operators", "plan")(to_str(import.name)));
  return known.emplace(&import, std::move(planned)).first->second;
}

nb::object Operator::operator()(const nb::tuple& arguments) const {
  PyObject* made = PyObject_Call(function_.ptr(), arguments.ptr(), nullptr);
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

WithoutTorchFunction::WithoutTorchFunction() {
  static const nb::handle enter = interned("__enter__");
  static nb::handle type;
  if (!type) type = package_attribute("_torch_values", "DisableTorchFunction").release();
  guard_ = type();
  guard_.attr(enter)();
}

WithoutTorchFunction::~WithoutTorchFunction() {
  static const nb::handle exit = interned("__exit__");
  const nb::error_scope pending;
  Py_XDECREF(PyObject_CallMethodObjArgs(guard_.ptr(), exit.ptr(), nullptr));
}

}  // namespace cubinet::python

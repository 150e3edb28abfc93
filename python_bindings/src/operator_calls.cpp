#include "python_bindings/src/operator_calls.hpp"

#include <map>
#include <vector>

#include "python_bindings/src/tensors.hpp"

namespace cubinet::python {
namespace {

struct Plan {
  std::vector<nb::object> types;
  nb::object function;

  [[nodiscard]] bool fits(const nb::tuple& arguments) const {
    if (arguments.size() != types.size()) return false;
    auto type = types.begin();
    for (const nb::handle argument : arguments) {
      if (!argument.type().is(*type++)) return false;
    }
    return true;
  }
};

nb::handle function_for(std::string_view name, const nb::tuple& arguments) {
  static auto& plans = *new std::multimap<std::string, Plan, std::less<>>();
  for (auto [each, end] = plans.equal_range(name); each != end; ++each) {
    if (each->second.fits(arguments)) return each->second.function;
  }
  Plan plan{{}, package_attribute("_operators", "function_for")(to_str(name), arguments)};
  for (const nb::handle argument : arguments) plan.types.push_back(nb::borrow(argument.type()));
  return plans.emplace(name, std::move(plan))->second.function;
}

}  // namespace

nb::object call_operator(std::string_view name, const nb::tuple& arguments) {
  if (const Libtorch* libtorch =
          arguments.size() > 0 ? tensor_type(arguments[0]).libtorch : nullptr) {
    if (nb::object view = libtorch->try_view(name, arguments); view.is_valid()) return view;
    PyErr_Clear();
  }
  PyObject* result = PyObject_Call(function_for(name, arguments).ptr(), arguments.ptr(), nullptr);
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

}  // namespace cubinet::python

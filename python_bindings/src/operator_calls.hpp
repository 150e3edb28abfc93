// Calls ATen operators for host code.
#pragma once

#include <optional>

#include "python_bindings/src/host_values.hpp"
#include "runtime/vm/code.hpp"

namespace cubinet::python {

/// One overload, as host code imports it. cubinet/_operators.py describes the names.
class Operator {
 public:
  static bool is_import(std::string_view name);
  /// Throws `ptx::Unreadable` unless the installed torch has it.
  static void require(std::string_view name);
  /// `result_type` is in the letters of host_abi.h.
  static const Operator& of(const detail::glue::Function& import, std::string_view result_type);

  nb::object operator()(const nb::tuple& arguments) const;

  std::string name;  ///< with no overload
  std::size_t arity = 0;
  HostType result;
  bool is_mutable = false;

 private:
  nb::object function_;
};

/// While it lives, no `__torch_function__` runs on this thread, as none would for C++.
class WithoutTorchFunction {
 public:
  WithoutTorchFunction();
  WithoutTorchFunction(const WithoutTorchFunction&) = delete;
  WithoutTorchFunction& operator=(const WithoutTorchFunction&) = delete;
  ~WithoutTorchFunction();

 private:
  nb::object guard_;
};

}  // namespace cubinet::python

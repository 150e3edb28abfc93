// Calls an ATen operator's own function in libtorch, as a native build does. Through `torch.ops`,
// converting the arguments twice costs more than a small operator itself.
#pragma once

#include "python_bindings/src/framework.hpp"

namespace cubinet::python {

class UnboxedOperator {
 public:
  /// Nothing if this system, this torch or the operator's types rule it out.
  static std::optional<UnboxedOperator> find(const std::string& import);

  /// The result is invalid, and nothing was done, if an argument must go through Python.
  nb::object operator()(const Value* arguments) const;

 private:
  struct Prototype;

  void* function_ = nullptr;
  std::shared_ptr<Prototype> prototype_;
  bool returns_reference_ = false;
  std::vector<std::pair<char, int>> slots_;  ///< see cubinet/_torch/unboxed.py
};

}  // namespace cubinet::python

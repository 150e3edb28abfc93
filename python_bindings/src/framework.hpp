// What the bindings need of a framework, besides what host code does: its values and operators as
// Python objects.
#pragma once

#include "python_bindings/src/interpreter_state.hpp"
#include "runtime/host/framework.hpp"

namespace cubinet::python {

using cubinet_abi::Kind;
using cubinet_abi::Value;

/// Something of the framework's that is turned off while this lives.
class Suspension {
 public:
  /// `resume` is given `state`, unless that is invalid.
  Suspension(nb::object state, void (*resume)(nb::handle))
      : state_(std::move(state)), resume_(resume) {}
  Suspension(Suspension&&) = default;
  Suspension& operator=(Suspension&&) = delete;
  ~Suspension() {
    if (!state_.is_valid()) return;
    const nb::error_scope pending;
    resume_(state_);
  }

 private:
  nb::object state_;
  void (*resume_)(nb::handle);
};

class Framework : public detail::host::Framework {
 public:
  /// One overload of an operator.
  struct Operator {
    std::string name;  ///< for messages
    std::size_t arity = 0;
    bool is_mutable = false;
    nb::object function;
    /// It may be empty. Its result is invalid, unless it has a quicker way than `function`.
    std::function<nb::object(const Value* arguments)> try_directly{};
  };

  // Its tensors are Python objects.
  void retain(Tensor tensor) final { Py_INCREF(static_cast<PyObject*>(tensor)); }
  void release(Tensor tensor) final { Py_DECREF(static_cast<PyObject*>(tensor)); }
  virtual bool is_tensor(nb::handle object) = 0;

  // For the kinds that are the framework's own, such as a dtype, a device or a layout.
  virtual nb::object to_python(const Value& value) = 0;
  /// Returns false if the object is not of that kind.
  virtual bool from_python(nb::handle object, Kind kind, Value& value) = 0;

  virtual Operator find_operator(const std::string& import) = 0;

  /// Of whatever would trace Python code that a call of the extension runs.
  virtual Suspension suspend_tracing() = 0;
  /// Of the hooks that see the operators that Python calls, but not those that C++ calls.
  virtual Suspension suspend_overrides() = 0;

 protected:
  /// By `describe_tensor` in that module of the package.
  static void describe_through_python(const char* module, nb::handle tensor,
                                      detail::host::TensorDescription& into);
};

}  // namespace cubinet::python

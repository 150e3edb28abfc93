#include "python_bindings/src/paddle_framework.hpp"

#include "python_bindings/src/tensors.hpp"

namespace cubinet::python {
namespace {

template <class... Arguments>
nb::object ask_paddle(const char* function, Arguments... arguments) {
  return package_attribute("_paddle.values", function)(arguments...);
}

class Paddle final : public Framework {
 public:
  void describe(Tensor tensor, detail::host::TensorDescription& into) override {
    describe_through_python("_paddle.values", static_cast<PyObject*>(tensor), into);
  }

  void* current_stream(int device) override {
    return reinterpret_cast<void*>(nb::cast<std::uintptr_t>(ask_paddle("current_stream", device)));
  }

  bool is_tensor(nb::handle object) override {
    return nb::cast<bool>(ask_paddle("is_tensor", object));
  }

  nb::object to_python(const Value& value) override {
    return value.kind == Kind::dtype ? ask_paddle("make_dtype", value.integer)
                                     : ask_paddle("make_place", value.count, value.integer);
  }

  // Paddle's stand-ins make only requests. They take no dtype or place, and lend no memory.
  std::string what_it_lacks(const std::string& /*import*/) override {
    return "one of torch's operators for Paddle";
  }
  Operator find_operator(const std::string& import) override {
    throw std::logic_error("the link accepted " + import);
  }
  bool from_python(nb::handle /*object*/, Kind /*kind*/, Value& /*value*/) override {
    return false;
  }

  // Nothing traces dynamic mode.
  Suspension suspend_tracing() override { return {{}, nullptr}; }
  Suspension suspend_overrides() override { return {{}, nullptr}; }
};

}  // namespace

Framework& paddle_framework() {
  static auto& paddle = *new Paddle();
  return paddle;
}

}  // namespace cubinet::python

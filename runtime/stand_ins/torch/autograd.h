// C++ autograd functions. Each runs inside one of Python's, which _torch/autograd.py makes.
#pragma once

#include <cubinet/torch/ivalue.h>

namespace torch::autograd {

using variable_list = std::vector<Variable>;
using tensor_list = variable_list;

/// It lasts as long as Python's context, which it is lent during each of the two calls.
struct AutogradContext {
  void save_for_backward(const variable_list& tensors) { __call("save_for_backward", tensors); }
  void mark_dirty(const variable_list& tensors) { __call("mark_dirty", tensors); }
  void mark_non_differentiable(const variable_list& tensors) {
    __call("mark_non_differentiable", tensors);
  }
  void set_materialize_grads(bool wanted) {
    __call("set_materialize_grads", std::make_tuple(wanted));
  }
  variable_list get_saved_variables() const {
    return __cubinet::ask<variable_list>(__cubinet::calls::saved_tensors(), __python);
  }
  /// `edge` counts only the arguments that are tensors.
  bool needs_input_grad(size_t edge) const {
    return __cubinet::ask<bool>(__cubinet::calls::needs_input_grad(), __python, edge);
  }

  std::unordered_map<std::string, IValue> saved_data;

  template <class Arguments>
  void __call(const char* method, const Arguments& arguments) {
    __cubinet::ask(__cubinet::calls::tell_context(), __python, method, arguments);
  }
  __cubinet::Value __python;
};

/// Each argument has a place among the gradients, or one for each tensor in it.
template <class Argument>
void __list_inputs(std::vector<optional<Tensor>>& inputs, const Argument& given) {
  if constexpr (std::__is_among<Argument, Tensor, optional<Tensor>>)
    inputs.push_back(given);
  else if constexpr (std::is_same_v<Argument, TensorList>)
    inputs.insert(inputs.end(), given.begin(), given.end());
  else
    inputs.emplace_back();
}

template <class Derived>
struct Function {
  template <class Own = Derived, class... Arguments>
  static auto apply(Arguments&&... arguments) {
    using Result = decltype(Own::forward(nullptr, std::forward<Arguments>(arguments)...));
    std::vector<optional<Tensor>> inputs;
    (autograd::__list_inputs(inputs, arguments), ...);
    const std::function<variable_list(AutogradContext*)> run =
        [&](AutogradContext* context) -> variable_list {
      if constexpr (std::is_same_v<Result, variable_list>)
        return Own::forward(context, std::forward<Arguments>(arguments)...);
      else
        return {Own::forward(context, std::forward<Arguments>(arguments)...)};
    };
    auto outputs = __cubinet::ask<variable_list>(__cubinet::calls::python_apply_function(),
                                                 __python_class<Own>(), uint64_t(&run), inputs);
    if constexpr (std::is_same_v<Result, variable_list>)
      return outputs;
    else
      return Tensor(outputs[0]);
  }

 private:
  template <class Own>
  static const __cubinet::Held& __python_class() {
    using __cubinet::Held;
    static Held* made = nullptr;
    if (made != nullptr) return *made;
    __cubinet::push(__cubinet::name_in(__cubinet::signature_with<Own>()));
    __cubinet::push_function([] { return uint64_t(new AutogradContext); });
    __cubinet::push_function([](uint64_t context) { delete (AutogradContext*)context; });
    __cubinet::push_function([](uint64_t context, Held python, uint64_t run) {
      return (*(const std::function<variable_list(AutogradContext*)>*)run)(lent(context, python));
    });
    __cubinet::push_function(
        [](uint64_t context, Held python, std::vector<optional<Tensor>> given) -> variable_list {
          variable_list gradients;
          for (const auto& each : given) gradients.push_back(each.value_or(Tensor()));
          return Own::backward(lent(context, python), std::move(gradients));
        });
    return *(made = new Held(
                 __cubinet::finish_request<Held>(__cubinet::calls::define_autograd_function())));
  }
  static AutogradContext* lent(uint64_t address, const __cubinet::Held& python) {
    auto* context = (AutogradContext*)address;
    context->__python = __cubinet::held_value(python.record);
    return context;
  }
};

__CUBINET_LAZY variable_list grad(const variable_list& outputs, const variable_list& inputs,
                                  const variable_list& seeds = {}, optional<bool> retain_graph = {},
                                  bool create_graph = false, bool allow_unused = false) {
  return __cubinet::ask<variable_list>(__cubinet::calls::python_grad(), outputs, inputs, seeds,
                                       retain_graph, create_graph, allow_unused);
}
__CUBINET_LAZY void backward(const variable_list& outputs, const variable_list& seeds = {},
                             optional<bool> retain_graph = {}, bool create_graph = false,
                             const variable_list& inputs = {}) {
  __cubinet::ask(__cubinet::calls::python_backward(), outputs, seeds, retain_graph, create_graph,
                 inputs);
}

inline bool any_variable_requires_grad(const variable_list& variables) {
  for (const Variable& each : variables) {
    if (each.defined() && each.requires_grad()) return true;
  }
  return false;
}

inline void increment_version(const Tensor& tensor) {
  __cubinet::ask(__cubinet::calls::run_torch(), "autograd.graph.increment_version", tensor);
}
namespace impl {
inline void bump_version(const Tensor& tensor) { increment_version(tensor); }
}  // namespace impl

}  // namespace torch::autograd

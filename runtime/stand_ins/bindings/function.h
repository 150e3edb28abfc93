// Makes any C++ function or lambda callable from Python.
#pragma once

#include <cubinet/torch/request.h>

namespace __cubinet {

template <class Parameter, class Type>
decltype(auto) pass_as(Type&& converted) {
  if constexpr (std::is_same_v<Type, Lent<std::decay_t<Parameter>>>)
    return static_cast<std::conditional_t<std::is_reference_v<Parameter>, Parameter, Parameter&>>(
        *converted.object);
  else if constexpr (std::is_lvalue_reference_v<Parameter>)
    return static_cast<std::remove_reference_t<Type>&>(converted);
  else
    return std::move(converted);
}

template <class Callable>
struct Closure {
  Callable callable;
  pybind11::return_value_policy policy;
};

template <class Callable, class Result, class... Parameters>
struct Trampoline {
  using Letters = Joined<Code<'('>, typename ConvertOf<Parameters>::Letters..., Code<')'>,
                         typename ConvertOf<Result>::Letters>;

  template <size_t... indices>
  static void call_with(Closure<Callable>& closure, Value* values,
                        std::index_sequence<indices...>) {
    Callable& callable = closure.callable;
    if constexpr (std::is_void_v<Result>) {
      callable(pass_as<Parameters>(ConvertOf<Parameters>::from(values[indices]))...);
    } else {
      __cubinet::push_result(
          callable(pass_as<Parameters>(ConvertOf<Parameters>::from(values[indices]))...),
          closure.policy, sizeof...(indices) > 0 ? values : nullptr);
    }
  }

  static void call(void* closure, Value* values) {
    call_with(*static_cast<Closure<Callable>*>(closure), values,
              std::index_sequence_for<Parameters...>{});
  }
};

template <class Callable, class Result, class... Parameters>
Trampoline<Callable, Result, Parameters...> trampoline_for(Result (*)(Parameters...));
template <class Callable, class Result, class Class, class... Parameters>
Trampoline<Callable, Result, Parameters...> trampoline_for(Result (Class::*)(Parameters...));
template <class Callable, class Result, class Class, class... Parameters>
Trampoline<Callable, Result, Parameters...> trampoline_for(Result (Class::*)(Parameters...) const);

template <class Callable>
auto signature_of() {
  if constexpr (std::is_class_v<Callable>)
    return &Callable::operator();
  else
    return Callable();
}

/// The copy of `callable` lives as long as the extension.
template <class Callable>
void push_function(Callable callable, pybind11::return_value_policy policy = {}) {
  using Bound = decltype(trampoline_for<Callable>(signature_of<Callable>()));
  using Letters = typename Bound::Letters;
  cubinet_abi::Binding binding{Bound::call, new Closure<Callable>{std::move(callable), policy},
                               Letters::text};
  if constexpr (std::is_same_v<typename Letters::Names, Named<>>) {
    push_value(pointing(Kind::function, &binding));
  } else {
    const std::string type = with_names(Letters::text, typename Letters::Names{});
    binding.type = type.c_str();
    push_value(pointing(Kind::function, &binding));
  }
}

}  // namespace __cubinet

/// Defines a function that runs when the extension is loaded. NVRTC has no `__COUNTER__`, so its
/// name is made of a label and the line.
#define __CUBINET_ENTRY(label, Class, variable, ...) \
  __CUBINET_NAMED_ENTRY(C10_CONCATENATE(label, __LINE__), Class, variable, __VA_ARGS__)
#define __CUBINET_NAMED_ENTRY(name, Class, variable, ...)       \
  static void C10_CONCATENATE(__cubinet_body, name)(Class&);    \
  __CUBINET_KEPT void C10_CONCATENATE(cubinet_entry_, name)() { \
    Class object{__VA_ARGS__};                                  \
    C10_CONCATENATE(__cubinet_body, name)(object);              \
  }                                                             \
  __CUBINET_RUNS_ONCE void C10_CONCATENATE(__cubinet_body, name)(Class & variable)

// Makes any C++ function or lambda callable from Python.
#pragma once

#include <cubinet/torch/request.h>

namespace __cubinet {

template <class Type>
Type& as_lvalue(Type&& temporary) {
  return temporary;
}

template <class Callable, class Result, class... Parameters>
struct Trampoline {
  using Letters = Joined<Code<'('>, typename ConvertOf<Parameters>::Letters..., Code<')'>,
                         typename ConvertOf<Result>::Letters>;

  template <size_t... indices>
  static void call_with(Callable& callable, Value* values, std::index_sequence<indices...>) {
    if constexpr (std::is_void_v<Result>) {
      callable(
          static_cast<Parameters&&>(as_lvalue(ConvertOf<Parameters>::from(values[indices])))...);
    } else {
      __cubinet::push(callable(
          static_cast<Parameters&&>(as_lvalue(ConvertOf<Parameters>::from(values[indices])))...));
    }
  }

  static void call(void* closure, Value* values) {
    call_with(*static_cast<Callable*>(closure), values, std::index_sequence_for<Parameters...>{});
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
void push_function(Callable callable) {
  using Bound = decltype(trampoline_for<Callable>(signature_of<Callable>()));
  const cubinet_abi::Binding binding{Bound::call, new Callable(std::move(callable)),
                                     Bound::Letters::text};
  push_value(pointing(Kind::function, &binding));
}

}  // namespace __cubinet

/// Defines a function that runs when the extension is loaded. NVRTC has no `__COUNTER__`, so its
/// name is made of a label and the line.
#define __CUBINET_ENTRY(label, Class, variable, ...) \
  __CUBINET_NAMED_ENTRY(C10_CONCATENATE(label, __LINE__), Class, variable, __VA_ARGS__)
#define __CUBINET_NAMED_ENTRY(name, Class, variable, ...)    \
  static void C10_CONCATENATE(__cubinet_body, name)(Class&); \
  extern "C" void C10_CONCATENATE(cubinet_entry_, name)() {  \
    Class object{__VA_ARGS__};                               \
    C10_CONCATENATE(__cubinet_body, name)(object);           \
  }                                                          \
  void C10_CONCATENATE(__cubinet_body, name)(Class & variable)

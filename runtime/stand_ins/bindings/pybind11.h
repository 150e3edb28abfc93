// pybind11's modules and functions. cubinet/_torch/registry.py builds what they describe.
#pragma once

#include <cubinet/bindings/function.h>

namespace pybind11 {

struct kw_only {};
struct pos_only {};
struct is_operator {};
template <size_t nurse, size_t patient>
struct keep_alive {};
struct doc {
  const char* value;
  doc(const char* text) : value(text) {}
};
// bindings/gil.h defines them.
struct gil_scoped_acquire;
struct gil_scoped_release;
template <class...>
struct call_guard {};

template <class Type>
struct arg_v;

struct arg {
  constexpr explicit arg(const char* given = "") : name(given) {}
  template <class Type>
  arg_v<Type> operator=(Type value) const {
    return {*this, value};
  }
  arg& noconvert(bool refuses = true) {
    converts = !refuses;
    return *this;
  }
  arg& none(bool accepts = true) {
    takes_none = accepts;
    return *this;
  }
  const char* name;
  bool converts = true, takes_none = true;
};

template <class Type>
struct arg_v {
  arg_v& noconvert(bool refuses = true) {
    parameter.noconvert(refuses);
    return *this;
  }
  arg_v& none(bool accepts = true) {
    parameter.none(accepts);
    return *this;
  }
  arg parameter;
  Type value;
};

namespace literals {
constexpr arg operator""_a(const char* name, size_t) { return arg(name); }
}  // namespace literals

template <class... Parameters>
struct __overload {
  template <class Result>
  constexpr auto operator()(Result (*function)(Parameters...)) const {
    return function;
  }
  template <class Result, class Class>
  constexpr auto operator()(Result (Class::*method)(Parameters...)) const {
    return method;
  }
  /// The second argument is `const_`.
  template <class Result, class Class, class Constness>
  constexpr auto operator()(Result (Class::*method)(Parameters...) const, Constness) const {
    return method;
  }
};
template <class... Parameters>
constexpr __overload<Parameters...> overload_cast;

#ifdef __CUBINET_HAS_OBJECTS
struct __scope : object {
  using __Kind = __cubinet::Code<'m', 'o', 'd', 'u', 'l', 'e'>;
  __scope(int number)
      : object(__cubinet::ask<object>(::__cubinet::calls::scope(), number)), __number(number) {}
  __scope(handle given, __borrowed tag)
      : object(given, tag),
        __number(__cubinet::ask<int>(::__cubinet::calls::number_scope(), given)) {}
  __scope(const object& given) : __scope(given, __borrowed()) {}
  __scope(const __accessor& given) : __scope(object(given)) {}
  __scope() : __number(-1) {}
  void add_object(const char* name, handle value, bool = false) const { attr(name) = value; }

  int __number;
};
#else
/// With no Python objects, its attributes can only be set.
struct __scope {
  struct Attribute {
    template <class Type>
    void operator=(const Type& value) const {
      __cubinet::request(::__cubinet::calls::set_attribute(), owner, name, value);
    }
    int owner;
    const char* name;
  };
  __scope(int number) : __number(number) {}
  Attribute attr(const char* name) const { return {__number, name}; }
  Attribute doc() const { return attr("__doc__"); }

  int __number;  ///< 0 is the extension's own module
};
#endif

class module_ : public __scope {
 public:
  using __scope::__scope;
#ifdef __CUBINET_HAS_OBJECTS
  static module_ import(const char* name) {
    return __cubinet::ask<module_>(::__cubinet::calls::python_import(), name);
  }
#endif

  template <class Callable, class... Extras>
  module_& def(const char* name, Callable callable, const Extras&... extras) {
    __define(::__cubinet::calls::define_function(), name, std::move(callable), extras...);
    return *this;
  }
  template <class Callable, class... Extras>
  void __define(cubinet_abi::Request request, const char* name, Callable callable,
                const Extras&... extras) {
    return_value_policy policy{};
    (take_policy(policy, extras), ...);
    begin_function(name);
    __cubinet::push_function(std::move(callable), policy);
    (push_extra(extras), ...);
    cubinet_request(request, "n");
  }
  module_ def_submodule(const char* name, const char* text = "") const {
    return {__cubinet::request<int>(::__cubinet::calls::define_submodule(), __number, name, text)};
  }

 private:
  __noinline__ void begin_function(const char* name) const {
    __cubinet::push(__number);
    __cubinet::push(name);
  }

  static void take_policy(return_value_policy& policy, return_value_policy given) {
    policy = given;
  }
  template <class Other>
  static void take_policy(return_value_policy&, const Other&) {}

  // A docstring is a string. A parameter is a list of its name, its two switches and any default.
  // A mark between parameters is true if those after it need their keywords.
  static __noinline__ void push_extra(const char* text) { __cubinet::push(text); }
  static __noinline__ void push_parts(const arg& parameter) {
    __cubinet::push(parameter.name);
    __cubinet::push(parameter.converts);
    __cubinet::push(parameter.takes_none);
  }
  static void push_extra(const arg& parameter) {
    push_parts(parameter);
    __cubinet::push_value(__cubinet::make_value(__cubinet::Kind::list, 0, 3));
  }
  template <class Type>
  static void push_extra(const arg_v<Type>& given) {
    push_parts(given.parameter);
    __cubinet::push(given.value);
    __cubinet::push_value(__cubinet::make_value(__cubinet::Kind::list, 0, 4));
  }
  static void push_extra(kw_only) { __cubinet::push(true); }
  static void push_extra(pos_only) { __cubinet::push(false); }
  static void push_extra(return_value_policy) {}
  static void push_extra(const pybind11::doc& text) { push_extra(text.value); }
  // Any other mark is a set of its name, or of the two numbers of `keep_alive`.
  template <class Mark>
  static void push_mark(const Mark& mark) {
    __cubinet::push(mark);
    __cubinet::push_value(__cubinet::make_value(__cubinet::Kind::set, 0, 1));
  }
  template <class Mark, std::enable_if_t<std::is_same_v<Mark, is_operator>, int> = 0>
  static void push_extra(Mark) {
    push_mark("is_operator");
  }
  template <size_t nurse, size_t patient>
  static void push_extra(keep_alive<nurse, patient>) {
    push_mark(std::pair(nurse, patient));
  }
  template <class... Guards>
  static void push_extra(call_guard<Guards...>) {
    static_assert((std::is_same_v<Guards, gil_scoped_release> && ...),
                  "cubinet does not support this call_guard");
    push_mark("shares");
  }
};
using module = module_;

}  // namespace pybind11

#ifndef __CUBINET_NATIVE  // there it follows the include
namespace py = pybind11;
#endif

namespace __cubinet {
template <class Type>
struct Convert<Type, std::enable_if_t<std::is_same_v<Type, std::nullptr_t>>> {
  static Value value(Type) { return make_value(Kind::none); }
};
}  // namespace __cubinet

namespace torch {
template <class Callable>
Callable wrap_pybind_function(Callable callable) {
  return callable;
}
#ifdef __CUBINET_HAS_OBJECTS
namespace python::detail {
inline ScalarType py_object_to_dtype(const pybind11::object& given) {
  return given.cast<ScalarType>();
}
inline Device py_object_to_device(const pybind11::object& given) { return given.cast<Device>(); }
}  // namespace python::detail
#endif
}  // namespace torch

#define PYBIND11_MODULE(name, variable, ...)             \
  __CUBINET_ENTRY(module, ::pybind11::module_, variable, \
                  ::__cubinet::request<int>(::__cubinet::calls::open_module()))

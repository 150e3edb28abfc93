// pybind11's modules and functions. cubinet/_torch/registry.py builds what they describe.
#pragma once

#include <cubinet/bindings/function.h>

namespace pybind11 {

struct none {
  template <class Type>
  operator std::optional<Type>() const {
    return {};
  }
};
/// Only as a parameter. It is lent for the call, so it can be neither copied nor kept.
class object {
 public:
  template <class Type>
  Type cast() const {
    return __cubinet::request<Type>(".identity", value_);
  }
  bool is_none() const { return value_.kind == __cubinet::Kind::none; }

 private:
  friend struct __cubinet::Convert<object>;
  template <class, class, class...>
  friend struct __cubinet::Trampoline;
  explicit object(const __cubinet::Value& given) : value_(given) {}
  object(object&&) = default;

  __cubinet::Value value_;
};
template <class Type>
Type cast(const object& given) {
  return given.cast<Type>();
}

struct kw_only {};
struct pos_only {};
// Host code always holds the GIL, except while torch releases it.
struct gil_scoped_release {};
struct gil_scoped_acquire {};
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
  arg& noconvert(bool refuses = true) { return converts = !refuses, *this; }
  arg& none(bool accepts = true) { return takes_none = accepts, *this; }
  const char* name;
  bool converts = true, takes_none = true;
};

template <class Type>
struct arg_v {
  arg_v& noconvert(bool refuses = true) { return parameter.noconvert(refuses), *this; }
  arg_v& none(bool accepts = true) { return parameter.none(accepts), *this; }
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

class module_ {
  struct Attribute {
    template <class Type>
    void operator=(const Type& value) const {
      __cubinet::request(".set_attribute", owner, name, value);
    }
    int owner;
    const char* name;
  };

 public:
  template <class Callable, class... Extras>
  module_& def(const char* name, Callable callable, const Extras&... extras) {
    return __define(".define_function", name, std::move(callable), extras...), *this;
  }
  template <class Callable, class... Extras>
  void __define(const char* request, const char* name, Callable callable, const Extras&... extras) {
    return_value_policy policy{};
    (take_policy(policy, extras), ...);
    begin_function(name);
    __cubinet::push_function(std::move(callable), policy);
    (push_extra(extras), ...);
    cubinet_request(request, "n");
  }
  Attribute attr(const char* name) const { return {__number, name}; }
  Attribute doc() const { return attr("__doc__"); }
  module_ def_submodule(const char* name, const char* text = "") const {
    return {__cubinet::request<int>(".define_submodule", __number, name, text)};
  }

  int __number;  ///< 0 is the extension's own module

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
    __cubinet::push(parameter.converts), __cubinet::push(parameter.takes_none);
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
  template <class... Guards>
  static void push_extra(call_guard<Guards...>) {
    static_assert((std::is_same_v<Guards, gil_scoped_release> && ...),
                  "cubinet does not support this call_guard");
  }
};
using module = module_;

}  // namespace pybind11

namespace py = pybind11;

namespace __cubinet {
template <>
struct Convert<pybind11::object> {
  using Letters = Joined<Code<'?'>, Code<'O'>>;
  static pybind11::object from(Value& given) { return pybind11::object(given); }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::__is_one_of<Type, pybind11::none, std::nullptr_t>>> {
  static Value value(Type) { return make_value(Kind::none); }
};
}  // namespace __cubinet

namespace torch {
namespace python::detail {
inline ScalarType py_object_to_dtype(const py::object& given) { return given.cast<ScalarType>(); }
}  // namespace python::detail

template <class Callable>
Callable wrap_pybind_function(Callable callable) {
  return callable;
}
}  // namespace torch

#define PYBIND11_MODULE(name, variable, ...) \
  __CUBINET_ENTRY(module, ::pybind11::module_, variable, ::__cubinet::request<int>(".open_module"))

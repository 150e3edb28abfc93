// pybind11's classes and enums. cubinet/_torch/classes.py builds what they describe.
#pragma once
#include <cubinet/bindings/pybind11.h>

namespace pybind11 {
struct dynamic_attr {};
struct module_local {};
struct arithmetic {};
struct multiple_inheritance {};
struct __const_method {};
constexpr __const_method const_;

template <class... Parameters>
struct __constructor {};
template <class Factory>
struct __factory {
  Factory make;
};
template <class... Parameters>
__constructor<Parameters...> init() {
  return {};
}
template <class Factory>
__factory<Factory> init(Factory make) {
  return {make};
}

/// `Options` are base classes, and a holder, which makes no difference here.
template <class Type, class... Options>
class class_ {
  using Policy = return_value_policy;

 public:
  using type = Type;

  template <class Scope, class... Extras>
  class_(const Scope& parent, const char* name, const Extras&... extras) {
    __cubinet::push(parent.__number);
    __cubinet::push(name);
    __cubinet::push(__cubinet::name_of<Type>());
    __cubinet::push_function([](uint64_t handle) { delete (__cubinet::Handle*)handle; });
    (push_base<Options>(), ...);
    (push_extra(extras), ...);
    __number = __cubinet::finish_request<int>(__cubinet::calls::define_class());
  }

  template <class Callable, class... Extras>
  class_& def(const char* name, Callable callable, const Extras&... extras) {
    scope().__define(__cubinet::calls::define_method(), name, as_function(callable), extras...);
    return *this;
  }
  template <class... Parameters, class... Extras>
  class_& def(__constructor<Parameters...>, const Extras&... extras) {
    return def(init([](Parameters... values) {
                 if constexpr (std::is_constructible_v<Type, Parameters...>)
                   return new Type(std::forward<Parameters>(values)...);
                 else
                   return new Type{std::forward<Parameters>(values)...};
               }),
               extras...);
  }
  template <class Factory, class... Extras>
  class_& def(__factory<Factory> factory, const Extras&... extras) {
    return __def_constructor("__init__", factory.make, extras...);
  }
  template <class Factory, class... Extras>
  class_& __def_constructor(const char* name, Factory make, const Extras&... extras) {
    scope().__define(__cubinet::calls::define_constructor(), name, make, extras...);
    return *this;
  }
  /// See self.h.
  template <class Special>
  auto def(const Special& special) -> decltype(special.__define_in(*this), *this) {
    special.__define_in(*this);
    return *this;
  }
  template <class Callable, class... Extras>
  class_& def_static(const char* name, Callable callable, const Extras&... extras) {
    scope().def(name, callable, extras...);
    return *this;
  }

  template <class Getter, class Setter>
  class_& def_property(const char* name, Getter get, Setter set, const char* text = "") {
    __cubinet::push(__number);
    __cubinet::push(name);
    __cubinet::push(text);
    __cubinet::push_function(as_function(get), Policy::reference_internal);
    if constexpr (!std::is_null_pointer_v<Setter>) __cubinet::push_function(as_function(set));
    __cubinet::finish_request<void>(__cubinet::calls::define_property());
    return *this;
  }
  template <class Getter>
  class_& def_property_readonly(const char* name, Getter get, const char* text = "") {
    return def_property(name, get, nullptr, text);
  }
  template <class Getter>
  class_& def_property_readonly(const char* name, Getter get, Policy policy,
                                const char* text = "") {
    __cubinet::push(__number);
    __cubinet::push(name);
    __cubinet::push(text);
    __cubinet::push_function(as_function(get), policy);
    __cubinet::finish_request<void>(__cubinet::calls::define_property());
    return *this;
  }
  template <class Field, class Owner>
  class_& def_readonly(const char* name, Field Owner::* field, const char* text = "") {
    return def_property(name, reader(field), nullptr, text);
  }
  template <class Field, class Owner>
  class_& def_readwrite(const char* name, Field Owner::* field, const char* text = "") {
    return def_property(
        name, reader(field), [field](Type& self, const Field& value) { self.*field = value; },
        text);
  }
  auto attr(const char* name) const { return scope().attr(name); }
  auto doc() const { return scope().doc(); }

  int __number;

 private:
  module_ scope() const { return {__number}; }

  template <class Field, class Owner>
  static auto reader(Field Owner::* field) {
    return [field](const Type& self) -> const Field& { return self.*field; };
  }
  template <class Callable>
  static Callable as_function(Callable callable) {
    return callable;
  }
#define __CUBINET_AS_FUNCTION(qualifiers)                                      \
  template <class Result, class Owner, class... Parameters>                    \
  static auto as_function(Result (Owner::*method)(Parameters...) qualifiers) { \
    return [method](Type& self, Parameters... values) -> Result {              \
      return (self.*method)(std::forward<Parameters>(values)...);              \
    };                                                                         \
  }
  __CUBINET_AS_FUNCTION()
  __CUBINET_AS_FUNCTION(const)
  __CUBINET_AS_FUNCTION(noexcept)
  __CUBINET_AS_FUNCTION(const noexcept)

  /// A base is its name, and a function from a handle to a new handle and its address.
  template <class Base>
  static void push_base() {
    static_assert(!std::is_base_of_v<Type, Base>,
                  "cubinet does not support overriding methods in Python");
    if constexpr (std::is_base_of_v<Base, Type>) {
      __cubinet::push(__cubinet::name_of<Base>());
      __cubinet::push_function([](uint64_t handle) {
        const __cubinet::Handle& whole = *(__cubinet::Handle*)handle;
        const std::shared_ptr<Base> part(whole, static_cast<Base*>((Type*)whole.get()));
        return std::pair(__cubinet::new_handle(part), (uint64_t)part.get());
      });
      __cubinet::push_value(__cubinet::make_value(__cubinet::Kind::tuple, 0, 2));
    }
  }
  template <class Base, class... Others>
  static void push_extra(const class_<Base, Others...>&) {
    push_base<Base>();
  }
  static void push_extra(const char* text) { __cubinet::push(text); }
  static void push_extra(dynamic_attr) {}
  static void push_extra(module_local) {}
  static void push_extra(multiple_inheritance) {}
};

template <class Type>
struct enum_ {
  template <class Scope, class... Extras>
  enum_(const Scope& parent, const char* name, const Extras&...)
      : __number(__cubinet::request<int>(__cubinet::calls::define_enum(), parent.__number, name,
                                         __cubinet::name_of<Type>(),
                                         std::is_convertible_v<Type, int64_t>)) {}
  enum_& value(const char* name, Type member, const char* = "") {
    __cubinet::request(__cubinet::calls::define_enumerator(), __number, name, int64_t(member));
    return *this;
  }
  enum_& export_values() {
    __cubinet::request(__cubinet::calls::export_enumerators(), __number);
    return *this;
  }

  int __number;
};
}  // namespace pybind11

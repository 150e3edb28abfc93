// TORCH_LIBRARY. cubinet/_torch/registry.py registers the operators with torch.
#pragma once

#include <cubinet/bindings/function.h>

namespace torch {

template <class Callable>
struct __ForKey {
  const char* key;
  Callable callable;
};
inline const char* __key_name(DispatchKey key) { return c10::__name_of(key); }
inline const char* __key_name(DeviceType type) {
  return type == kCUDA ? "CUDA" : type == kCPU ? "CPU" : "Meta";
}
template <class Key, class Callable>
__ForKey<Callable> dispatch(Key key, Callable callable) {
  return {__key_name(key), callable};
}

template <class Type>
class class_;

struct Library {
  __noinline__ Library& def(const char* schema) {
    __cubinet::request(__cubinet::calls::define_operator(), __space, schema);
    return *this;
  }
  /// `name` may be a whole schema. If it is not, the schema is inferred.
  template <class Callable>
  Library& def(const char* name, Callable callable) {
    return add(__cubinet::calls::define_operator(), name, std::move(callable));
  }
  template <class Text>
  Library& def(const Text& schema, std::initializer_list<Tag>) {
    return def(schema);
  }
  template <class Text, class... Rest, std::enable_if_t<std::is_same_v<Text, std::string>, int> = 0>
  Library& def(const Text& schema, Rest... rest) {
    return def(schema.c_str(), rest...);
  }
  template <class Callable>
  Library& impl(const char* name, Callable callable) {
    return add(__cubinet::calls::implement_operator(), name, std::move(callable));
  }
  template <class Key, class Callable>
  Library& impl(const char* name, Key key, Callable callable) {
    return impl(name, dispatch(key, callable));
  }
  /// bindings/custom_class.h defines it.
  template <class Type>
  torch::class_<Type> class_(const std::string& name) {
    return {__space, name};
  }
  Library& impl_abstract_pystub(const char*, const char* = "") { return *this; }
  Library& set_python_module(const char*, const char* = "") { return *this; }

  const char* __space;
  const char* __key;

 private:
  template <class Callable>
  Library& add(cubinet_abi::Request request, const char* name, Callable callable) {
    return add(request, name, __ForKey<Callable>{__key, std::move(callable)});
  }
  template <class Callable>
  Library& add(cubinet_abi::Request request, const char* name, __ForKey<Callable> keyed) {
    begin(name, keyed.key);
    __cubinet::push_function(std::move(keyed.callable));
    cubinet_request(request, "n");
    return *this;
  }
  __noinline__ void begin(const char* name, const char* key) const {
    for (const char* text : {__space, name, key}) __cubinet::push(text);
  }
};

/// The older way, in which each name has its namespace.
struct RegisterOperators {
  RegisterOperators() {}
  template <class Callable>
  RegisterOperators(const std::string& name, Callable callable) {
    op(name, std::move(callable));
  }
  template <class Callable>
  RegisterOperators op(const std::string& name, Callable callable) const {
    Library{"", "CompositeImplicitAutograd"}.def(name.c_str(), std::move(callable));
    return *this;
  }
};
namespace jit {
using torch::RegisterOperators;
}

}  // namespace torch

namespace c10 {
using torch::RegisterOperators;
}

#define TORCH_LIBRARY_IMPL(space, key, variable)                                                 \
  __CUBINET_ENTRY(C10_CONCATENATE(space, key), ::torch::Library, variable, C10_STRINGIZE(space), \
                  #key)
#define TORCH_LIBRARY(space, variable) \
  TORCH_LIBRARY_IMPL(space, CompositeImplicitAutograd, variable)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_FN(...) (__VA_ARGS__)
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema

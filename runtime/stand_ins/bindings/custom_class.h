// `torch::class_`, as a class of pybind11's under `torch.classes`. TorchScript cannot use it.
#pragma once

namespace c10 {
struct intrusive_ptr_target {};
template <class Type>
using intrusive_ptr = std::shared_ptr<Type>;
template <class Type, class... Arguments>
intrusive_ptr<Type> make_intrusive(Arguments&&... arguments) {
  return std::make_shared<Type>(std::forward<Arguments>(arguments)...);
}
}  // namespace c10

namespace torch {

struct CustomClassHolder : c10::intrusive_ptr_target {};
namespace jit {
using torch::CustomClassHolder;
}
using pybind11::arg, pybind11::init;

template <class Type>
class class_ {
 public:
  class_(const std::string& space, const std::string& name, const std::string& text = "")
      : bound_(py::module_(__cubinet::request<int>(__cubinet::calls::class_namespace(), space)),
               name.c_str(), text.c_str()) {}

  template <class Constructor>
  class_& def(Constructor constructor, const std::string& = "") {
    bound_.def(constructor);
    return *this;
  }
  template <class Callable>
  class_& def(const char* name, Callable callable, const std::string& text = "") {
    bound_.def(name, callable, text.c_str());
    return *this;
  }
  template <class Get, class Set>
  class_& def_pickle(Get get, Set set) {
    bound_.def("__getstate__", get).__def_constructor("__setstate__", set);
    return *this;
  }
  template <class Get>
  class_& def_property(const char* name, Get get) {
    bound_.def_property_readonly(name, get);
    return *this;
  }
#define __CUBINET_AS_IN_PYBIND11(method)             \
  template <class... Given>                          \
  class_& method(const char* name, Given... given) { \
    bound_.method(name, given...);                   \
    return *this;                                    \
  }
  __CUBINET_AS_IN_PYBIND11(def_static)
  __CUBINET_AS_IN_PYBIND11(def_property)
  __CUBINET_AS_IN_PYBIND11(def_readonly)
  __CUBINET_AS_IN_PYBIND11(def_readwrite)

 private:
  py::class_<Type> bound_;
};

}  // namespace torch

#pragma once

#include <structmember.h>

#include <array>
#include <memory>

#include "python_bindings/src/interpreter_state.hpp"

namespace cubinet::python {

/// A Python type whose calls reach `Payload::call` with no tuple or dict being built. nanobind's
/// classes cannot do that. `Payload` also has `repr()`, and an `origin` for `__reduce__` to return.
template <class Payload>
class VectorcallType {
 public:
  /// `properties` must live as long as the process.
  static nb::handle create(const char* name, const char* doc, PyGetSetDef* properties) {
    static std::array<PyMemberDef, 2> members{
        {{"__vectorcalloffset__", T_PYSSIZET, offsetof(Object, vectorcall), READONLY, nullptr},
         {}}};
    std::array<PyType_Slot, 7> slots{{{Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
                                      {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                                      {Py_tp_repr, reinterpret_cast<void*>(repr)},
                                      {Py_tp_doc, const_cast<char*>(doc)},
                                      {Py_tp_members, members.data()},
                                      {Py_tp_getset, properties},
                                      {}}};
    PyType_Spec spec{
        name, sizeof(Object), 0,
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_DISALLOW_INSTANTIATION,
        slots.data()};
    type_ = PyType_FromSpec(&spec);
    if (type_ == nullptr) throw nb::python_error();
    // Nothing in one can change, so a copy is the same object.
    method("__copy__", [](nb::handle self) { return nb::borrow(self); });
    method("__deepcopy__", [](nb::handle self, nb::handle) { return nb::borrow(self); });
    method("__reduce__", [](nb::handle self) {
      if (!unwrap(self).origin.is_valid())
        throw nb::type_error("this function cannot be pickled, since no module has it by name");
      return unwrap(self).origin;
    });
    return type_;
  }

  template <class Function, class... Extras>
  static void method(const char* name, Function function, const Extras&... extras) {
    nb::cpp_function_def(std::move(function), nb::scope(type_), nb::name(name), nb::is_method(),
                         extras...);
  }

  static nb::object wrap(Payload payload) {
    auto owned = std::make_unique<Payload>(std::move(payload));
    PyObject* self = PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type_), 0);
    if (self == nullptr) throw nb::python_error();
    reinterpret_cast<Object*>(self)->vectorcall = call;
    reinterpret_cast<Object*>(self)->payload = owned.release();
    return nb::steal(self);
  }

  /// A read-only property, from a function of the payload.
  template <auto Read>
  static constexpr PyGetSetDef property(const char* name, const char* doc) {
    const auto get = [](PyObject* self, void*) {
      return guarded([&] { return nb::cast(Read(payload(self))); });
    };
    return {name, get, nullptr, doc, nullptr};
  }

  static Payload& unwrap(nb::handle object) {
    if (object.type().ptr() != type_) throw nb::type_error("an object of another type");
    return payload(object.ptr());
  }

 private:
  struct Object {
    PyObject base;
    vectorcallfunc vectorcall;
    Payload* payload;
  };

  static Payload& payload(PyObject* self) { return *reinterpret_cast<Object*>(self)->payload; }

  template <class Body>
  static PyObject* guarded(Body body) {
    try {
      const StopsAtExit stops;
      return nb::object(body()).release().ptr();
    } catch (...) {
      set_python_error();
      return nullptr;
    }
  }

  static PyObject* call(PyObject* self, PyObject* const* arguments, std::size_t count,
                        PyObject* keywords) {
    return guarded([&] {
      return payload(self).call(arguments, count & ~PY_VECTORCALL_ARGUMENTS_OFFSET, keywords);
    });
  }

  static PyObject* repr(PyObject* self) {
    return guarded([&] { return to_str(payload(self).repr()); });
  }

  static void destroy(PyObject* self) {
    delete &payload(self);
    PyObject_Free(self);
    Py_DECREF(type_);
  }

  static inline PyObject* type_ = nullptr;
};

}  // namespace cubinet::python

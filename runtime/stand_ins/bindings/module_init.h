// As much of Python's C API as a hand-written module needs, if it defines nothing. The linker takes
// any function whose name starts with `PyInit_` for an entry point.
#pragma once

#include <cubinet/torch/request.h>

struct PyObject;
struct PyMethodDef {
  std::nullptr_t ml_name, ml_meth;
  int ml_flags;
  std::nullptr_t ml_doc;
};
struct PyModuleDef {
  int m_base;
  const char *m_name, *m_doc;
  ssize_t m_size;
  PyMethodDef* m_methods;
  std::nullptr_t m_slots, m_traverse, m_clear, m_free;
};

#define PyModuleDef_HEAD_INIT 0
#define PyMODINIT_FUNC extern "C" PyObject*

inline PyObject* PyModule_Create(PyModuleDef* definition) {
  __cubinet::request(__cubinet::calls::set_attribute(),
                     __cubinet::request<int>(__cubinet::calls::open_module()), "__doc__",
                     definition->m_doc);
  return (PyObject*)definition;
}
inline PyObject* PyModuleDef_Init(PyModuleDef* definition) { return PyModule_Create(definition); }

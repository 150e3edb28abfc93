#include <pybind11/pybind11.h>

#include <string>

#include "observe.h"

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("observe", [](const std::string& name) { observe(name.c_str()); });
}

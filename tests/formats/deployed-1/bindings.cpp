#include <pybind11/pybind11.h>

std::string launch(int n);

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("launch", launch); }

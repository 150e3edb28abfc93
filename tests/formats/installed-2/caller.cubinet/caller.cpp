#include <torch/extension.h>

extern "C" int answer();

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("f", answer); }

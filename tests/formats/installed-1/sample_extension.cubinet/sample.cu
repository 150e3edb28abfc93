#include <answer.h>
#include <torch/extension.h>

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("answer", [] { return ANSWER + EXTRA; });
}

#include <torch/extension.h>

#include <stdexcept>

__global__ void fill(int* out, int value) {
  if (out) *out = value;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("caught", [](int value) {
    fill<<<1, 4>>>(nullptr, value);
    try {
      throw std::range_error(std::to_string(value));
    } catch (const std::exception& error) {
      return std::string("caught ") + error.what();
    }
  });
}

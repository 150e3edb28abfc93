#include <torch/library.h>

__global__ void k(int) {}

TORCH_LIBRARY(exported, m) {
  m.def("counted", [](int64_t n) {
    k<<<n, 1>>>(2 * n);
    return n + 1;
  });
}

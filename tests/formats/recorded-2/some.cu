#include <torch/extension.h>

template <int N>
__global__ void numbered(int* out) {
  __shared__ int all[4 * N + 4];
  all[*out] = 1;
  __syncthreads();
  *out = all[out[1]];
}

template <int... N>
size_t shared_memory(int which, std::integer_sequence<int, N...>) {
  void (*const kernels[])(int*) = {numbered<N>...};
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, kernels[which]);
  return attributes.sharedSizeBytes;
}

PYBIND11_MODULE(some, module) {
  module.def("shared_memory",
             [](int which) { return shared_memory(which, std::make_integer_sequence<int, 64>()); });
}

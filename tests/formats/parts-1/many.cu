#include <torch/extension.h>

template <int N>
__global__ void numbered(int* out) {
  __shared__ int all[4 * N + 4];
  all[*out] = 1;
  __syncthreads();
  *out = all[out[1]];
}

template <int... N>
std::vector<size_t> shared_memory(std::integer_sequence<int, N...>) {
  std::vector<size_t> sizes;
  for (const auto kernel : {numbered<N>...}) {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, kernel);
    sizes.push_back(attributes.sharedSizeBytes);
  }
  return sizes;
}

PYBIND11_MODULE(many, module) {
  module.def("shared_memory", [] { return shared_memory(std::make_integer_sequence<int, 64>()); });
}

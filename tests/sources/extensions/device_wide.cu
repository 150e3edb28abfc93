#define CUB_STDERR  // first, since torch's own headers include a part of CUB
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

#include <cub/cub.cuh>

/// CUB's calls are made twice: first for the size of their scratch space.
template <class Call>
void with_scratch(const at::Tensor& like, Call call) {
  size_t bytes = 0;
  C10_CUDA_CHECK(call(nullptr, bytes));
  const at::Tensor scratch = at::empty({int64_t(bytes)}, like.options().dtype(at::kByte));
  C10_CUDA_CHECK(call(scratch.data_ptr(), bytes));
}

at::Tensor scan(const at::Tensor& input) {
  at::Tensor output = at::empty_like(input);
  with_scratch(input, [&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, input.data_ptr<int>(),
                                         output.data_ptr<int>(), input.numel(),
                                         at::cuda::getCurrentCUDAStream());
  });
  return output;
}

std::tuple<at::Tensor, at::Tensor> sort(const at::Tensor& keys, const at::Tensor& values) {
  at::Tensor sorted = at::empty_like(keys), moved = at::empty_like(values);
  with_scratch(keys, [&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data_ptr<float>(),
                                           sorted.data_ptr<float>(), values.data_ptr<int>(),
                                           moved.data_ptr<int>(), int(keys.numel()));
  });
  return {sorted, moved};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("report", [] { return int(CubDebug(cudaErrorInvalidValue)); });
  m.def("scan", scan);
  m.def("sort", sort);
}

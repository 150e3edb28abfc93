// An ordinary extension, with one operator.
#include <ATen/cuda/CUDAContext.h>
#include <torch/library.h>

__global__ void scale_kernel(const float* x, float* y, float factor, int64_t count) {
  const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) y[i] = factor * x[i];
}

at::Tensor scale(const at::Tensor& given, double factor) {
  const at::Tensor x = given.contiguous();
  at::Tensor y = x.new_empty(x.sizes());
  scale_kernel<<<(x.numel() + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
      x.data_ptr<float>(), y.data_ptr<float>(), factor, x.numel());
  return y;
}

TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x, float factor) -> Tensor"); }
TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("scale", scale); }

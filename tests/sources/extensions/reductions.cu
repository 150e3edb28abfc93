// torch's reductions over a warp and a block, and scratch memory as THC gave it.
#include <THC/THC.h>
#include <torch/extension.h>

#include <ATen/native/cuda/block_reduce.cuh>

namespace reduce = at::native::cuda_utils;

struct Smaller {
  template <class T>
  __device__ T combine(T left, T right) const {
    return left < right ? left : right;
  }
  template <class T>
  __device__ T warp_shfl_down(T value, int lanes) const {
    return WARP_SHFL_DOWN(value, lanes);
  }
};

template <class T>
__global__ void reduce_all(const T* x, T* found) {
  __shared__ T shared[32];
  const T own = x[threadIdx.x];
  const T results[] = {reduce::BlockReduceSum(own, shared), reduce::BlockReduceMax(own, shared),
                       reduce::BlockReduce(own, Smaller(), T(1000), shared),
                       reduce::WarpReduceSum(own), reduce::WarpReduceMax(own)};
  for (int i = 0; i < 5 && threadIdx.x == 0; ++i) found[i] = results[i];
}

using Complex = c10::complex<float>;

__global__ void sum_rows(const Complex* x, Complex* found) {
  __shared__ alignas(Complex) char shared[32 * sizeof(Complex)];
  const int thread = reduce::Block2D::Tid();
  const auto sum = reduce::BlockReduceSum<Complex, reduce::Block2D>(x[thread], (Complex*)shared);
  if (thread == 0) *found = sum;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("reduce_all", [](at::Tensor x) {
    const at::Tensor found = x.new_empty({5});
    AT_DISPATCH_ALL_TYPES(x.scalar_type(), "reduce_all", [&] {
      reduce_all<<<1, x.numel()>>>(x.data_ptr<scalar_t>(), found.data_ptr<scalar_t>());
    });
    return found;
  });
  m.def("sum_rows", [](at::Tensor x) {
    THCState* state = at::globalContext().lazyInitCUDA();
    auto* found = (Complex*)THCudaMalloc(state, sizeof(Complex));
    sum_rows<<<1, dim3(x.size(1), x.size(0))>>>(x.data_ptr<Complex>(), found);
    const at::Tensor sum = at::from_blob(found, {1}, x.options()).clone();
    THCudaFree(state, found);
    return sum;
  });
}

// Host code that launches. With the recording driver, its tensors are on the CPU.
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

struct Odd {
  char tag;
  double weight;
  short last;
};

__constant__ int table[4];

namespace {
template <class T>
__global__ void mixed(char letter, T* data, Odd odd, at::Half half, bool flag, long count) {
  *data = table[letter];
}
}  // namespace

static __global__ void __launch_bounds__(64) plain(int value) {}
__global__ void indexed(at::PackedTensorAccessor32<float, 2, at::RestrictPtrTraits> matrix) {
  matrix[1][2] = 3;
}

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 0;
#endif
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("side", side);
  m.def("dispatch", [](at::Tensor x, int64_t stream) {
    AT_DISPATCH_FLOATING_TYPES_AND_HALF(
        x.type(), "dispatch", ([&] {
          mixed<<<dim3(x.size(0), 2), x.size(-1), 16, cudaStream_t(stream)>>>(
              'a', x.data<scalar_t>(), {'b', 0.5, -2}, 1.5f, true, x.numel());
        }));
  });
  m.def("indexed", [](at::Tensor x) {
    indexed<<<1, 1>>>(x.packed_accessor32<float, 2, at::RestrictPtrTraits>());
  });
  m.def("by_pointer", [](int value) {
    void* arguments[] = {&value};
    return int(cudaLaunchKernel((const void*)plain, 3, 4, arguments));
  });
  m.def("unchecked", [](int threads) { plain<<<1, threads>>>(1); });
  m.def("checked", [](int threads) {
    plain<<<1, threads>>>(1);
    const cudaError_t status = cudaGetLastError();
    return c10::str(cudaGetErrorName(status), ' ', cudaGetLastError());
  });
  m.def("launch_check", [](int threads) {
    plain<<<1, threads>>>(1);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  });
  m.def("guarded", [](int device, bool fail) {
    const c10::cuda::CUDAGuard guard(device);
    plain<<<1, 1, 0, at::cuda::getCurrentCUDAStream()>>>(
        at::cuda::getCurrentDeviceProperties()->major);
    AT_ASSERTM(!fail, "failed on purpose");
  });
  m.def("memory", [] {
    int* data;
    int host[4] = {1, 2, 3, 4};
    AT_CUDA_CHECK(cudaMalloc(&data, sizeof host));
    cudaMemcpyToSymbol(table, host, 8, 8);
    cudaMemcpyFromSymbol(data, table, sizeof host, 0, cudaMemcpyDeviceToDevice);
    cudaMemset(data, 1, 1);
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(data);
    const int too_much = cudaMalloc(&data, size_t(1) << 40);
    return std::vector<int>{host[0], host[1],  host[2],
                            host[3], too_much, cudaMemcpyToSymbol(table, host, 16, 4)};
  });
  m.def("attributes", [] {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, plain);
    int processors;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    return std::make_tuple(
        attributes.maxThreadsPerBlock, processors,
        int(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20)));
  });
}

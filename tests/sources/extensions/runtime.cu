// Host code that needs a real GPU: the CUDA runtime, cuBLAS, streams and atomics.
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

#include <THC/THCAtomics.cuh>

using torch::Tensor;

static __constant__ float offset;

__global__ void shift(float* x) { x[threadIdx.x] += offset + 1; }

__global__ void last_shared(int* out, int count) {
  extern __shared__ volatile int shared[];
  shared[count - 1] = count;
  *out = shared[count - 1];
}

template <class T>
__global__ void histogram(torch::PackedTensorAccessor32<T, 1, torch::RestrictPtrTraits> bins) {
  gpuAtomicAdd(&bins[threadIdx.x % bins.size(0)], 1);
}

void shift_in_place(Tensor x) {
  const at::cuda::OptionalCUDAGuard guard(device_of(x));
  shift<<<1, x.numel()>>>(x.data_ptr<float>());
}

/// `a @ b`, on torch's handle or on one of our own.
Tensor product(Tensor a, Tensor b, bool own_handle) {
  Tensor c = torch::empty({a.size(0), b.size(1)}, a.options());
  cublasHandle_t handle = at::cuda::getCurrentCUDABlasHandle();
  if (own_handle) TORCH_CUDABLAS_CHECK(cublasCreate(&handle));
  const float one = 1, zero = 0;
  TORCH_CUDABLAS_CHECK(cublasSgemm(
      handle, CUBLAS_OP_N, CUBLAS_OP_N, b.size(1), a.size(0), a.size(1), &one, b.data_ptr<float>(),
      b.size(1), a.data_ptr<float>(), a.size(1), &zero, c.data_ptr<float>(), b.size(1)));
  if (own_handle) cublasDestroy(handle);
  return c;
}

std::tuple<std::vector<float>, float, Tensor> timed_round_trip(float value) {
  std::vector<float> host(4);
  float *data, milliseconds = -1;
  const float none = 0;
  cudaEvent_t start, stop;
  C10_CUDA_CHECK(cudaEventCreate(&start));
  C10_CUDA_CHECK(cudaEventCreate(&stop));
  C10_CUDA_CHECK(cudaMalloc(&data, 16));
  cudaEventRecord(start);
  cudaMemset(data, 0, 16);
  cudaMemcpyToSymbolAsync(offset, &value, sizeof value);
  shift<<<1, 4>>>(data);
  cudaEventRecord(stop);
  cudaMemcpy(host.data(), data, 16, cudaMemcpyDeviceToHost);
  cudaMemcpyToSymbol(offset, &none, sizeof none);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&milliseconds, start, stop);
  const Tensor copy = torch::from_blob(data, {2, 2}, torch::kCUDA).clone();
  cudaDeviceSynchronize();
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  cudaFree(data);
  C10_CUDA_CHECK(cudaGetLastError());
  return {host, milliseconds, copy};
}

TORCH_LIBRARY(cubinet_test, m) { m.def("shift", shift_in_place); }

__global__ void count_threads(int* total) { atomicAdd(total, 1); }

std::tuple<int, int, int> fill_the_gpu() {
  int blocks, threads, total, *counter;
  C10_CUDA_CHECK(cudaFuncSetCacheConfig(count_threads, cudaFuncCachePreferL1));
  C10_CUDA_CHECK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, count_threads));
  C10_CUDA_CHECK(cudaMallocAsync(&counter, sizeof total, 0));
  C10_CUDA_CHECK(cudaMemset(counter, 0, sizeof total));
  count_threads<<<blocks, threads>>>(counter);
  C10_CUDA_CHECK(cudaMemcpy(&total, counter, sizeof total, cudaMemcpyDeviceToHost));
  C10_CUDA_CHECK(cudaStreamQuery(0));
  C10_CUDA_CHECK(cudaFreeAsync(counter, 0));
  return {blocks, threads, total};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("shift", shift_in_place).def("product", product).def("timed_round_trip", timed_round_trip);
  m.def("fill_the_gpu", fill_the_gpu);
  m.def("histogram", [](Tensor bins) {
    AT_DISPATCH_ALL_TYPES_AND2(at::kHalf, at::kBFloat16, bins.scalar_type(), "histogram", [&] {
      histogram<<<2, 150>>>(bins.packed_accessor32<scalar_t, 1, torch::RestrictPtrTraits>());
    });
  });
  m.def("properties", [] {
    const cudaDeviceProp* found = at::cuda::getCurrentDeviceProperties();
    return std::make_tuple(std::string(found->name), found->totalGlobalMem,
                           found->multiProcessorCount, found->major, found->sharedMemPerBlockOptin,
                           found->l2CacheSize, found->maxThreadsPerMultiProcessor);
  });
  m.def("large_shared", [](int count) {
    const Tensor out = torch::zeros({1}, torch::dtype(torch::kInt).device(torch::kCUDA));
    int blocks = 0;
    C10_CUDA_CHECK(
        cudaFuncSetAttribute(last_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 4 * count));
    C10_CUDA_CHECK(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, last_shared, 32, 4 * count));
    last_shared<<<1, 1, 4 * count, at::cuda::getCurrentCUDAStream()>>>(out.data_ptr<int>(), count);
    return std::make_pair(out.item<int>(), blocks);
  });
  m.def("on_another_stream", [](bool fail) {
    const auto stream = at::cuda::getStreamFromPool();
    const at::cuda::CUDAStreamGuard guard(stream);
    TORCH_CHECK(!fail, "failed on purpose");
    return at::cuda::getCurrentCUDAStream().stream() == stream.stream();
  });
}

// Calls that are forwarded to NVIDIA's libraries, and launches with attributes.
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/CUDAEvent.h>
#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <cuda.h>
#include <cudnn.h>
#include <curand.h>
#include <torch/extension.h>
#include <ATen/cuda/CUDAGraphsUtils.cuh>
#include <ATen/native/cuda/Loops.cuh>

__global__ void add(int* total, double more) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  atomicAdd(total, int(more));
}
__global__ void note(at::PhiloxCudaState state, int64_t* out) {
  const auto both = at::cuda::philox::unpack(state);
  out[0] = std::get<0>(both), out[1] = std::get<1>(both);
}
__global__ void look(cudaTextureObject_t texture, float* out) {
  *out = tex3D<float>(texture, 1, 0, 1);
}

// cuRAND's generator on the host takes floats and doubles by value, and needs no GPU.
std::pair<std::vector<float>, std::vector<double>> normal(float mean, double deviation) {
  curandGenerator_t generator;
  std::vector<float> floats(1000);
  std::vector<double> doubles(1000);
  TORCH_CHECK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_MT19937) == 0);
  curandSetPseudoRandomGeneratorSeed(generator, 7);
  curandGenerateNormal(generator, floats.data(), floats.size(), mean, 0.5f);
  curandGenerateNormalDouble(generator, doubles.data(), doubles.size(), -1, deviation);
  curandDestroyGenerator(generator);
  return {floats, doubles};
}

// This takes ten parameters, so some go on the stack.
std::vector<int> strides_from_cudnn() {
  cudnnTensorDescriptor_t tensor;
  cudnnDataType_t type;
  std::vector<int> facts(8);
  int* at = facts.data();
  cudnnCreateTensorDescriptor(&tensor);
  cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NHWC, CUDNN_DATA_HALF, 2, 3, 4, 5);
  cudnnGetTensor4dDescriptor(tensor, &type, at, at + 1, at + 2, at + 3, at + 4, at + 5, at + 6,
                             at + 7);
  cudnnDestroyTensorDescriptor(tensor);
  return facts;
}

void launch_in_clusters(uint64_t total) {
  cudaLaunchAttribute attributes[2];
  attributes[0].id = cudaLaunchAttributeClusterDimension;
  attributes[0].val.clusterDim = {2, 1, 1};
  attributes[1].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attributes[1].val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{4, 32, 0, at::cuda::getCurrentCUDAStream(), attributes, 2};
  C10_CUDA_CHECK(cudaLaunchKernelEx(&config, add, reinterpret_cast<int*>(total), 3));
}

int version_through_an_entry_point() {
  void* found = nullptr;
  CUdriverProcAddressQueryResult status;
  cuGetProcAddress("cuDriverGetVersion", &found, 12000, 0, &status);
  int version = 0;
  reinterpret_cast<CUresult (*)(int*)>(found)(&version);
  return version;
}

void replay_twice(at::Tensor total) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  C10_CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  add<<<1, 1, 0, stream>>>(total.data_ptr<int>(), 5);
  C10_CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  C10_CUDA_CHECK(cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
  cudaGraphLaunch(ready, nullptr), cudaGraphLaunch(ready, nullptr);
  at::cuda::CUDAEvent done;
  done.record(), done.synchronize();
  cudaGraphExecDestroy(ready), cudaGraphDestroy(graph), cudaStreamDestroy(stream);
}

// `cudaMalloc3DArray` takes a struct by value.
at::Tensor through_a_texture(const at::Tensor& cube) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{cudaResourceTypeArray};
  cudaMemcpy3DParms copy{};
  copy.extent = make_cudaExtent(2, 2, 2);
  C10_CUDA_CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, copy.extent));
  copy.srcPtr = make_cudaPitchedPtr(cube.data_ptr(), 8, 2, 2);
  copy.dstArray = resource.res.array.array, copy.kind = cudaMemcpyDeviceToDevice;
  C10_CUDA_CHECK(cudaMemcpy3D(&copy));
  const cudaTextureDesc how{};
  cudaTextureObject_t texture;
  C10_CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  const at::Tensor out = cube.new_empty({});
  look<<<1, 1>>>(texture, out.data_ptr<float>());
  cudaDeviceSynchronize(), cudaDestroyTextureObject(texture), cudaFreeArray(copy.dstArray);
  return out;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("normal", normal);
  m.def("strides_from_cudnn", strides_from_cudnn);
  m.def("launch_in_clusters", launch_in_clusters);
  m.def("version_through_an_entry_point", version_through_an_entry_point);
  m.def("replay_twice", replay_twice);
  m.def("through_a_texture", through_a_texture);
  m.def("runtime_version", [] {
    int version = 0;
    return cudaRuntimeGetVersion(&version), version;
  });
  m.def("clear_with_the_driver",
        [](uint64_t address) { return int(cuMemsetD8Async(address, 7, 3, nullptr)); });
  m.def("seed_and_offset", [](at::Tensor out) {
    auto* generator = at::get_generator_or_default<at::CUDAGeneratorImpl>(
        std::nullopt, at::cuda::detail::getDefaultCUDAGenerator());
    const std::lock_guard<std::mutex> held(generator->mutex_);
    note<<<1, 1>>>(generator->philox_cuda_state(5), out.data_ptr<int64_t>());
  });
  m.def("scale_and_add", [](const at::Tensor& a, const at::Tensor& b, float by) {
    auto iterator =
        at::TensorIteratorConfig().add_owned_output(at::Tensor()).add_input(a).add_input(b).build();
    at::native::gpu_kernel(
        iterator, [by] GPU_LAMBDA(float left, float right) -> float { return left * by + right; });
    return iterator.output();
  });
}

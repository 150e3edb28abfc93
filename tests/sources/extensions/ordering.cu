// Host code whose requests of the recording driver show the runtime's rules.
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

#include <unordered_set>

__device__ int counter;
__global__ void nothing() {}

int* allocate(const std::string& kind) {
  static int pageable;
  int* address = &pageable;
  if (kind == "device") cudaMalloc(&address, 4);
  if (kind == "pinned") cudaMallocHost(&address, 4);
  if (kind == "managed") cudaMallocManaged(&address, 4);
  return address;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("launch", [](int64_t stream) { nothing<<<1, 1, 0, cudaStream_t(stream)>>>(); });
  m.def("launch_on_current", [] { nothing<<<1, 1, 0, at::cuda::getCurrentCUDAStream()>>>(); });
  m.def("query", [] { return int(cudaStreamQuery(0)); });
  m.def("fill", [](std::string kind) { cudaMemset(allocate(kind), 0, 4); });
  m.def("copy", [](std::string to, std::string from, int direction) {
    return int(cudaMemcpy(allocate(to), allocate(from), 4, cudaMemcpyKind(direction)));
  });
  m.def("count", [] {
    int value;
    cudaMemcpyFromSymbol(&value, counter, 4);
    ++value;
    cudaMemcpyToSymbol(counter, &value, 4);
    return value;
  });
  m.def("write_counter", [](size_t offset, int direction) {
    const int value[2] = {};
    return int(cudaMemcpyToSymbol(counter, value, 4, offset, cudaMemcpyKind(direction)));
  });

  m.def("describe", [](int status) {
    return std::make_pair(std::string(cudaGetErrorName(cudaError_t(status))),
                          std::string(cudaGetErrorString(cudaError_t(status))));
  });
  m.def("last_error", [] { return int(cudaGetLastError()); });
  m.def("set_device", [](int device) { cudaSetDevice(device); });
  m.def("check_device", [](int device) { C10_CUDA_CHECK(cudaSetDevice(device)); });
  m.def("ignore_status", [](int threads) { cudaLaunchKernel(nothing, 1, threads, nullptr); });
  m.def("fall_back", [](int threads) {
    if (cudaLaunchKernel(nothing, 1, threads, nullptr) != cudaSuccess) nothing<<<1, 1>>>();
  });

  m.def("guard", [](int device, int then) {
    const c10::cuda::CUDAGuard guard(device);
    if (then >= 0) cudaSetDevice(then);
    nothing<<<1, 1>>>();
  });
  m.def("have_one_default_stream", [](int first, int second) {
    return at::cuda::getDefaultCUDAStream(first) == at::cuda::getDefaultCUDAStream(second);
  });
  m.def("count_default_streams", [](const std::vector<int>& devices) {
    std::unordered_set<at::cuda::CUDAStream> streams;
    for (const int device : devices) streams.insert(at::cuda::getDefaultCUDAStream(device));
    return streams.size();
  });
}

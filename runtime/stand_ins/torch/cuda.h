// torch's view of CUDA: streams, guards and error checks.
#pragma once

#include <cubinet/torch/tensor.h>

extern "C" cudaStream_t cubinet_current_stream(int device);

namespace __cubinet {
[[noreturn]] inline __noinline__ void refuse_status(cudaError_t status) {
  cudaGetLastError();
  request(__cubinet::calls::refuse_status(), cudaGetErrorString(status));
  __builtin_unreachable();
}
inline void check_status(cudaError_t status) {
  if (status != cudaSuccess) refuse_status(status);
}
}  // namespace __cubinet

#define C10_CUDA_CHECK(...) ::__cubinet::check_status(__VA_ARGS__)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

namespace c10::cuda {

inline DeviceIndex current_device() { return cubinet_framework_device(); }
inline DeviceIndex device_count() {
  int total;
  if (cudaGetDeviceCount(&total) != cudaSuccess) cudaGetLastError();
  return total;
}
inline void set_device(DeviceIndex index) { C10_CUDA_CHECK(cubinet_enter_device(index)); }
inline void device_synchronize() { C10_CUDA_CHECK(cudaDeviceSynchronize()); }

class OptionalCUDAGuard {
 public:
  OptionalCUDAGuard() = default;
  explicit OptionalCUDAGuard(Device device) { set_device(device); }
  explicit OptionalCUDAGuard(int64_t index) { set_index(index); }
  explicit OptionalCUDAGuard(const optional<Device>& device) {
    if (device) set_device(*device);
  }
  OptionalCUDAGuard(const OptionalCUDAGuard&) = delete;
  ~OptionalCUDAGuard() { reset(); }

  void set_device(Device device) {
    TORCH_CHECK(device.is_cuda(),
                "a CUDA guard was given a device that is not CUDA; move the tensor to the GPU");
    set_index(device.index());
  }
  void reset_device(Device device) { set_device(device); }
  __noinline__ void set_index(int index) {
    const bool is_first = original_.index < 0;
    if (is_first) {
      cubinet_save_device(&original_);
    }
    if (index >= 0 && (index != original_.index || index != original_.frameworks || !is_first))
      cuda::set_device(index);
  }
  Device original_device() const { return {kCUDA, DeviceIndex(original_.frameworks)}; }
  Device current_device() const { return {kCUDA, cuda::current_device()}; }
  void reset() {
    if (original_.index >= 0) __cubinet::end_guard(this);
  }
  void undo() {
    cubinet_restore_device(&original_);
    original_.index = -1;
  }

 private:
  __cubinet::SavedDevice original_;
};
using CUDAGuard = OptionalCUDAGuard;

class CUDAStream {
 public:
  /// The default stream is kept under CUDA's own name for it, since 0 means the current one here.
  CUDAStream(cudaStream_t handle, DeviceIndex index)
      : handle_(handle ? handle : (cudaStream_t)1), index_(index) {}
  cudaStream_t stream() const { return handle_; }
  operator cudaStream_t() const { return handle_; }
  DeviceIndex device_index() const { return index_; }
  Device device() const { return {kCUDA, index_}; }
  void synchronize() const {
    const CUDAGuard guard(index_);
    C10_CUDA_CHECK(cudaStreamSynchronize(handle_));
  }
  __CUBINET_LAZY bool query() const {
    const CUDAGuard guard(index_);
    const cudaError_t status = cudaStreamQuery(handle_);
    return status != cudaErrorNotReady && (C10_CUDA_CHECK(status), true);
  }
  DeviceType device_type() const { return kCUDA; }
  Stream unwrap() const { return *this; }
  bool operator==(const CUDAStream& other) const {
    return handle_ == other.handle_ && index_ == other.index_;
  }
  bool operator!=(const CUDAStream& other) const { return !(*this == other); }

 private:
  cudaStream_t handle_;
  DeviceIndex index_;
};

/// The GPU that a launch would go to.
inline DeviceIndex __or_current(int index) {
  if (index < 0) cudaGetDevice(&index);
  return index;
}
inline CUDAStream getCurrentCUDAStream(DeviceIndex index = -1) {
  index = __or_current(index);
  return {cubinet_current_stream(index), index};
}
inline CUDAStream getDefaultCUDAStream(DeviceIndex index = -1) {
  return {nullptr, __or_current(index)};
}
inline CUDAStream getStreamFromExternal(cudaStream_t handle, DeviceIndex index) {
  return {handle, index};
}
inline CUDAStream getStreamFromPool(bool urgent = false, DeviceIndex index = -1) {
  index = __or_current(index);
  return {
      (cudaStream_t)__cubinet::request<uint64_t>(__cubinet::calls::pooled_stream(), urgent, index),
      index};
}
inline CUDAStream getStreamFromPool(int priority, DeviceIndex index = -1) {
  return getStreamFromPool(priority < 0, index);
}
inline void setCurrentCUDAStream(CUDAStream stream) {
  __cubinet::request(__cubinet::calls::set_stream(), (uint64_t)stream.stream(),
                     stream.device_index());
}

class CUDAStreamGuard {
 public:
  explicit CUDAStreamGuard(CUDAStream stream)
      : device_(stream.device()), original_(getCurrentCUDAStream()) {
    setCurrentCUDAStream(stream);
  }
  ~CUDAStreamGuard() { __cubinet::end_guard(this); }
  void undo() { setCurrentCUDAStream(original_); }

 private:
  CUDAGuard device_;
  CUDAStream original_;
};

}  // namespace c10::cuda

namespace c10 {
/// Unlike a CUDA guard, it takes any device.
struct DeviceGuard : cuda::OptionalCUDAGuard {
  DeviceGuard() = default;
  explicit DeviceGuard(const optional<Device>& device) {
    if (device && device->is_cuda()) set_device(*device);
  }
};
using OptionalDeviceGuard = DeviceGuard;
}  // namespace c10

namespace at::cuda {

using namespace c10::cuda;

template <class Properties = cudaDeviceProp>
__noinline__ Properties* getDeviceProperties(DeviceIndex index) {
  static Properties* known[128];
  Properties*& properties = known[index = __or_current(index)];
  if (properties == nullptr) {
    Properties* found = new Properties;
    C10_CUDA_CHECK(cudaGetDeviceProperties(found, index));
    properties = found;
  }
  return properties;
}
template <class Properties = cudaDeviceProp>
Properties* getCurrentDeviceProperties() {
  return getDeviceProperties<Properties>(-1);
}
inline int warp_size() { return 32; }
inline bool is_available() { return device_count() > 0; }
template <class Integer>
constexpr Integer ATenCeilDiv(Integer total, Integer step) {
  return (total + step - 1) / step;
}

}  // namespace at::cuda

namespace torch::cuda {
using at::cuda::device_count, at::cuda::is_available;
__CUBINET_LAZY void synchronize(int64_t index = -1) {
  const c10::cuda::CUDAGuard guard(index);
  c10::cuda::device_synchronize();
}
}  // namespace torch::cuda

template <>
struct std::hash<c10::cuda::CUDAStream> {
  size_t operator()(const c10::cuda::CUDAStream& given) const noexcept {
    return size_t(given.stream()) + given.device_index();
  }
};

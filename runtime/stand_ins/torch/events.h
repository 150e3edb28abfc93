// `CUDAEvent`, and the rarer things that torch has for streams.
#pragma once

namespace c10::cuda {

/// It is made on the GPU of the first stream that records it.
class CUDAEvent {
 public:
  CUDAEvent(unsigned flags = cudaEventDisableTiming) : flags_(flags) {}
  CUDAEvent(CUDAEvent&& other) noexcept { *this = std::move(other); }
  CUDAEvent& operator=(CUDAEvent&& other) noexcept {
    std::swap(flags_, other.flags_);
    std::swap(index_, other.index_);
    std::swap(event_, other.event_);
    return *this;
  }
  ~CUDAEvent() {
    if (isCreated()) cudaEventDestroy(event_);
  }

  bool isCreated() const { return event_ != nullptr; }
  cudaEvent_t event() const { return event_; }
  operator cudaEvent_t() const { return event_; }
  DeviceIndex device_index() const { return index_; }
  optional<Device> device() const {
    return isCreated() ? optional<Device>(Device(kCUDA, index_)) : nullopt;
  }

  void record(const CUDAStream& stream = getCurrentCUDAStream()) {
    const CUDAGuard on(stream.device());
    if (!isCreated()) {
      index_ = stream.device_index();
      C10_CUDA_CHECK(cudaEventCreateWithFlags(&event_, flags_));
    }
    TORCH_CHECK(index_ == stream.device_index(),
                "Event device does not match recording stream's device");
    C10_CUDA_CHECK(cudaEventRecord(event_, stream));
  }
  void recordOnce(const CUDAStream& stream) {
    if (!isCreated()) record(stream);
  }
  void block(const CUDAStream& stream) const {
    const CUDAGuard on(stream.device());
    if (isCreated()) C10_CUDA_CHECK(cudaStreamWaitEvent(stream, event_));
  }
  bool query() const {
    const cudaError_t status = isCreated() ? cudaEventQuery(event_) : cudaSuccess;
    return status != cudaErrorNotReady && (C10_CUDA_CHECK(status), true);
  }
  void synchronize() const {
    if (isCreated()) C10_CUDA_CHECK(cudaEventSynchronize(event_));
  }
  float elapsed_time(const CUDAEvent& later) const {
    TORCH_CHECK_VALUE(isCreated() && later.isCreated(),
                      "Both events must be recorded before calculating elapsed time.");
    float milliseconds;
    C10_CUDA_CHECK(cudaEventElapsedTime(&milliseconds, event_, later.event_));
    return milliseconds;
  }

 private:
  unsigned flags_ = cudaEventDisableTiming;
  DeviceIndex index_ = -1;
  cudaEvent_t event_ = nullptr;
};

struct OptionalCUDAStreamGuard {
  OptionalCUDAStreamGuard() {}
  explicit OptionalCUDAStreamGuard(const optional<Stream>& stream) {
    if (stream) reset_stream(*stream);
  }
  void reset_stream(Stream stream) {
    reset();
    guard_.emplace(CUDAStream((cudaStream_t)stream.__handle, stream.__index));
  }
  void reset() { guard_.reset(); }

 private:
  optional<CUDAStreamGuard> guard_;
};

inline void stream_synchronize(cudaStream_t stream) {
  C10_CUDA_CHECK(cudaStreamSynchronize(stream));
}

inline void memcpy_and_sync(void* to, const void* from, int64_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  C10_CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, kind, stream));
  stream_synchronize(stream);
}
inline cudaError_t GetDeviceCount(int* total) { return cudaGetDeviceCount(total); }
inline cudaError_t GetDevice(DeviceIndex* index) {
  *index = current_device();
  return cudaSuccess;
}
inline cudaError_t SetDevice(DeviceIndex index) {
  return index == current_device() ? cudaSuccess : cudaSetDevice(index);
}
inline DeviceIndex ExchangeDevice(DeviceIndex index) {
  const DeviceIndex old = current_device();
  set_device(index);
  return old;
}
// torch's own may put off making a context on the device, which nothing can observe.
inline cudaError_t MaybeSetDevice(DeviceIndex index) { return SetDevice(index); }
inline DeviceIndex MaybeExchangeDevice(DeviceIndex index) { return ExchangeDevice(index); }
inline void SetTargetDevice() {}
inline DeviceIndex device_count_ensure_non_zero() {
  TORCH_CHECK(device_count() > 0, "No CUDA GPUs are available");
  return device_count();
}

enum class CaptureStatus { None, Active, Invalidated };
inline CaptureStatus currentStreamCaptureStatusMayInitCtx() {
  return CaptureStatus(
      __cubinet::request<bool>(__cubinet::calls::run_torch(), "cuda.is_current_stream_capturing"));
}

}  // namespace c10::cuda

namespace c10 {
using OptionalStreamGuard = cuda::OptionalCUDAStreamGuard;
using StreamGuard = OptionalStreamGuard;
}  // namespace c10

namespace at::cuda {
inline CaptureStatus currentStreamCaptureStatus() { return currentStreamCaptureStatusMayInitCtx(); }
inline void assertNotCapturing(const std::string& what) {
  TORCH_CHECK(currentStreamCaptureStatus() == CaptureStatus::None, what,
              " during CUDA graph capture");
}
inline int64_t getNumGPUs() { return device_count(); }
}  // namespace at::cuda

// What CUB's device-wide algorithms need from CCCL 3.2 on, and libcu++ hides from NVRTC.
#pragma once
#include <cuda/std/detail/__config>

_CCCL_BEGIN_NAMESPACE_CUDA
class stream_ref {
 public:
  constexpr stream_ref(cudaStream_t stream = nullptr) noexcept : stream_(stream) {}
  constexpr cudaStream_t get() const noexcept { return stream_; }

 private:
  cudaStream_t stream_;
};
_CCCL_END_NAMESPACE_CUDA

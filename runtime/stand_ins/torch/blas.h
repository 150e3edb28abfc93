// cuBLAS on torch's handle, and what is left of THC.
#pragma once

#include <cubinet/torch/all.h>

// NVIDIA's header takes long to read, so only a source that mentions cuBLAS gets it.
#ifdef __CUBINET_WANTS_CUBLAS
#include <cublas_v2.h>
#endif

struct cublasContext;

namespace at::cuda {
inline cublasContext* getCurrentCUDABlasHandle() {
  return (cublasContext*)__cubinet::request<uint64_t>(__cubinet::calls::blas_handle());
}
}  // namespace at::cuda

#define TORCH_CUDABLAS_CHECK(...)                                                              \
  do {                                                                                         \
    const int __status = (__VA_ARGS__);                                                        \
    TORCH_CHECK(__status == 0, "cuBLAS error ", __status, " when calling `" #__VA_ARGS__ "`"); \
  } while (false)

struct THCState;
#define THCState_getCurrentStream(state) at::cuda::getCurrentCUDAStream()
/// torch has removed it, so a project may have its own. The pack lets that one be chosen.
template <class Integer, class... None>
constexpr Integer THCCeilDiv(Integer total, Integer step, None...) {
  return at::ceil_div(total, step);
}

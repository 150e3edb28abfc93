// What torch's CUDA headers bring.
#pragma once

#include <cuda.h>

// See lean.h.
#ifndef __CUBINET_WITHOUT_RUNTIME
#include <cuda_runtime.h>

/// The function's real name depends on CUDA's release.
inline cudaError_t __cubinet_device_properties(cudaDeviceProp* into, int device) {
  return cudaGetDeviceProperties(into, device);
}
#endif

#ifndef __forceinline__
#define __forceinline__ inline __attribute__((always_inline))
#endif

// Properties of devices and kernels. The structs are ours, with only the fields that we fill, so
// that using any other is an error and never a silent zero.
#pragma once

#include <cubinet/cuda/runtime.h>

#define cudaDeviceProp cubinet_cudaDeviceProp
#define cudaFuncAttributes cubinet_cudaFuncAttributes

// A field's type and name, and the driver's number for that attribute.
// clang-format off
#define __CUBINET_DEVICE_FIELDS(each) \
  each(int, maxThreadsPerBlock, 1) each(size_t, sharedMemPerBlock, 8) \
  each(size_t, totalConstMem, 9) each(int, warpSize, 10) \
  each(size_t, memPitch, 11) each(int, regsPerBlock, 12) \
  each(int, clockRate, 13) each(size_t, textureAlignment, 14) \
  each(int, multiProcessorCount, 16) each(int, integrated, 18) \
  each(int, canMapHostMemory, 19) each(int, computeMode, 20) \
  each(int, concurrentKernels, 31) each(int, ECCEnabled, 32) \
  each(int, pciBusID, 33) each(int, pciDeviceID, 34) \
  each(int, tccDriver, 35) each(int, memoryClockRate, 36) \
  each(int, memoryBusWidth, 37) each(int, l2CacheSize, 38) \
  each(int, maxThreadsPerMultiProcessor, 39) each(int, asyncEngineCount, 40) \
  each(int, unifiedAddressing, 41) each(int, pciDomainID, 50) \
  each(size_t, texturePitchAlignment, 51) each(int, major, 75) \
  each(int, minor, 76) each(size_t, sharedMemPerMultiprocessor, 81) \
  each(int, regsPerMultiprocessor, 82) each(int, managedMemory, 83) \
  each(int, isMultiGpuBoard, 84) each(int, concurrentManagedAccess, 89) \
  each(int, cooperativeLaunch, 95) each(size_t, sharedMemPerBlockOptin, 97) \
  each(int, maxBlocksPerMultiProcessor, 106) each(int, persistingL2CacheMaxSize, 108) \
  each(int, accessPolicyMaxWindowSize, 109) each(size_t, reservedSharedMemPerBlock, 111) \
  each(int, memoryPoolsSupported, 115) each(int, clusterLaunch, 120)
// clang-format on
#define __CUBINET_KERNEL_FIELDS(each)                                                       \
  each(int, maxThreadsPerBlock, 0) each(size_t, sharedSizeBytes, 1)                         \
      each(size_t, constSizeBytes, 2) each(size_t, localSizeBytes, 3) each(int, numRegs, 4) \
          each(int, ptxVersion, 5) each(int, binaryVersion, 6)                              \
              each(int, maxDynamicSharedSizeBytes, 8) each(int, preferredShmemCarveout, 9)

#define __CUBINET_DECLARE_FIELD(Type, field, number) Type field;
#define __CUBINET_FILL_FIELD(Type, field, number) into->field = Type(get(number));

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem;
  int maxThreadsDim[3];
  int maxGridSize[3];
  __CUBINET_DEVICE_FIELDS(__CUBINET_DECLARE_FIELD)
};

struct cudaFuncAttributes {
  __CUBINET_KERNEL_FIELDS(__CUBINET_DECLARE_FIELD)
};

template <class = void>
__noinline__ cudaError_t cudaGetDeviceProperties(cudaDeviceProp* into, int device) {
  if (into == nullptr) return cubinet_device_name(nullptr, 0, nullptr, device);
  const cudaError_t status = cubinet_device_name(into->name, 256, &into->totalGlobalMem, device);
  if (status != cudaSuccess) return status;
  const auto get = [&](int number) {
    int value = 0;
    cudaDeviceGetAttribute(&value, cudaDeviceAttr(number), device);
    return value;
  };
  for (int axis = 0; axis < 3; ++axis) {
    into->maxThreadsDim[axis] = get(2 + axis);
    into->maxGridSize[axis] = get(5 + axis);
  }
  __CUBINET_DEVICE_FIELDS(__CUBINET_FILL_FIELD)
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* into, Kernel* kernel) {
  if (into == nullptr) return cubinet_get_kernel_attribute(nullptr, 0, (const void*)kernel);
  cudaError_t status = cudaSuccess;
  const auto get = [&](int number) {
    int value = 0;
    if (status == cudaSuccess)
      status = cubinet_get_kernel_attribute(&value, number, (const void*)kernel);
    return value;
  };
  __CUBINET_KERNEL_FIELDS(__CUBINET_FILL_FIELD)
  return status;
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cubinet_set_kernel_attribute((const void*)kernel, attribute, value);
}

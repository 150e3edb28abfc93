// The common calls of the CUDA runtime, for the host code in a source of `load_kernel`'s. That code
// never runs, but its launches instantiate kernels. NVRTC itself declares the types.
#pragma once

#include <cubinet/libc/types.h>

#ifndef CUDA_VERSION
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#endif

// What `<<<>>>` turns into.
#ifndef __cudaCDP2GetParameterBufferV2
extern "C" {
void* cudaGetParameterBufferV2(void*, dim3, dim3, unsigned);
void* __cudaCDP2GetParameterBufferV2(void*, dim3, dim3, unsigned);
cudaError_t cudaLaunchDeviceV2(void*, cudaStream_t);
cudaError_t __cudaCDP2LaunchDeviceV2(void*, cudaStream_t);
}
#endif

// With relocatable code NVRTC declares these for device-side use, so ours take other names.
#define cudaDeviceGetAttribute cubinet_cudaDeviceGetAttribute
#define cudaDeviceSynchronize cubinet_cudaDeviceSynchronize
#define cudaEventCreateWithFlags cubinet_cudaEventCreateWithFlags
#define cudaEventDestroy cubinet_cudaEventDestroy
#define cudaEventRecord cubinet_cudaEventRecord
#define cudaFree cubinet_cudaFree
#define cudaFuncGetAttributes cubinet_cudaFuncGetAttributes
#define cudaGetDevice cubinet_cudaGetDevice
#define cudaGetDeviceCount cubinet_cudaGetDeviceCount
#define cudaGetErrorName cubinet_cudaGetErrorName
#define cudaGetErrorString cubinet_cudaGetErrorString
#define cudaGetLastError cubinet_cudaGetLastError
#define cudaMalloc cubinet_cudaMalloc
#define cudaMemcpyAsync cubinet_cudaMemcpyAsync
#define cudaMemsetAsync cubinet_cudaMemsetAsync
#define cudaOccupancyMaxActiveBlocksPerMultiprocessor cubinet_cudaOccupancy
#define cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags cubinet_cudaOccupancyWithFlags
#define cudaPeekAtLastError cubinet_cudaPeekAtLastError
#define cudaStreamCreateWithFlags cubinet_cudaStreamCreateWithFlags
#define cudaStreamDestroy cubinet_cudaStreamDestroy
#define cudaStreamWaitEvent cubinet_cudaStreamWaitEvent

namespace __cubinet {
/// What a device guard puts back.
struct SavedDevice {
  void* context;
  int index = -1;
  int frameworks;
};
}  // namespace __cubinet

extern "C" {
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t);
const char* cudaGetErrorString(cudaError_t);

cudaError_t cudaGetDevice(int*);
cudaError_t cudaSetDevice(int);
cudaError_t cubinet_enter_device(int);
int cubinet_framework_device();
void cubinet_save_device(__cubinet::SavedDevice*);
void cubinet_restore_device(const __cubinet::SavedDevice*);
cudaError_t cudaGetDeviceCount(int*);
cudaError_t cudaDeviceGetAttribute(int*, cudaDeviceAttr, int device);
cudaError_t cubinet_device_name(char*, int capacity, size_t* memory, int device);
cudaError_t cudaDeviceSynchronize();

cudaError_t cudaMalloc(void**, size_t);
cudaError_t cudaMallocHost(void**, size_t);
cudaError_t cudaMallocManaged(void**, size_t, unsigned flags = 1);
cudaError_t cudaFree(void*);
cudaError_t cudaFreeHost(void*);
cudaError_t cudaMallocAsync(void**, size_t, cudaStream_t);
cudaError_t cudaFreeAsync(void*, cudaStream_t);
cudaError_t cudaMemGetInfo(size_t* available, size_t* total);
cudaError_t cudaMemcpy(void*, const void*, size_t, cudaMemcpyKind);
cudaError_t cudaMemset(void*, int, size_t);
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t = nullptr);
cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t = nullptr);
cudaError_t cubinet_symbol_address(void**, const void* symbol, size_t end);
cudaError_t cubinet_copy_to_symbol(const void* symbol, const void* from, size_t, size_t offset,
                                   cudaMemcpyKind, cudaStream_t, int is_async);
cudaError_t cubinet_copy_from_symbol(const void* symbol, void* to, size_t, size_t offset,
                                     cudaMemcpyKind, cudaStream_t, int is_async);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned);
cudaError_t cudaStreamDestroy(cudaStream_t);
cudaError_t cudaStreamSynchronize(cudaStream_t);
cudaError_t cudaStreamQuery(cudaStream_t);
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned flags = 0);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned);
cudaError_t cudaEventDestroy(cudaEvent_t);
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = nullptr);
cudaError_t cudaEventQuery(cudaEvent_t);
cudaError_t cudaEventSynchronize(cudaEvent_t);
cudaError_t cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t);

cudaError_t cubinet_launch(const void* kernel, const dim3* grid, const dim3* block,
                           void** arguments, size_t shared_mem, cudaStream_t, int cooperative);
cudaError_t cubinet_get_kernel_attribute(int*, int attribute, const void* kernel);
cudaError_t cubinet_set_kernel_attribute(const void* kernel, int attribute, int value);
cudaError_t cubinet_set_cache_config(const void* kernel, int preference);
cudaError_t cubinet_best_block(int* blocks, int* threads, const void* kernel, size_t shared_mem,
                               int most_threads);
cudaError_t cubinet_occupancy(int* blocks, const void* kernel, int threads, size_t shared_mem);
}

template <class Type>
cudaError_t cudaMalloc(Type** address, size_t bytes) {
  return cudaMalloc((void**)address, bytes);
}
template <class Type>
cudaError_t cudaMallocHost(Type** address, size_t bytes) {
  return cudaMallocHost((void**)address, bytes);
}
template <class Type>
cudaError_t cudaMallocManaged(Type** address, size_t bytes, unsigned flags = 1) {
  return cudaMallocManaged((void**)address, bytes, flags);
}

template <class Type>
cudaError_t cudaMallocAsync(Type** address, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync((void**)address, bytes, stream);
}
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, 0);
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0) {
  return cudaEventCreateWithFlags(event, flags);
}

#include <cubinet/cuda/attributes.h>
#include <cubinet/cuda/symbols.h>

// headers/runtime_prototypes.cpp writes this header.
#include <cubinet/cuda/prototypes.h>

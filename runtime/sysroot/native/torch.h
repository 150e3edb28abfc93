// The second precompiled header: the stand-ins for torch and pybind11 that add no macro or global
// name that a source might have for its own.
#pragma once

#include <cubinet/native/adapter.h>

// torch/cuda.h is here too, though CUDA's headers are the user's and may never be included. So it
// reaches the runtime under other names.
struct CUstream_st;
namespace at::native {}
struct cudaDeviceProp;

namespace __cubinet {

/// What a device guard puts back.
struct SavedDevice {
  void* context;
  int index = -1;
  int frameworks;
};

int take_error() __asm__("cudaGetLastError");
const char* error_text(int) __asm__("cudaGetErrorString");
int get_device(int*) __asm__("cudaGetDevice");
int count_devices(int*) __asm__("cudaGetDeviceCount");
int synchronize_device() __asm__("cudaDeviceSynchronize");
int synchronize_stream(CUstream_st*) __asm__("cudaStreamSynchronize");
int query_stream(CUstream_st*) __asm__("cudaStreamQuery");

}  // namespace __cubinet

extern "C" {
int cubinet_enter_device(int);
int cubinet_framework_device();
void cubinet_save_device(__cubinet::SavedDevice*);
void cubinet_restore_device(const __cubinet::SavedDevice*);
}

#define __forceinline__ inline __attribute__((always_inline))
#define cudaError_t int
#define cudaStream_t ::CUstream_st*
#define cudaSuccess 0
#define cudaErrorNotReady 600
#define cudaGetLastError ::__cubinet::take_error
#define cudaGetErrorString ::__cubinet::error_text
#define cudaGetDevice ::__cubinet::get_device
#define cudaGetDeviceCount ::__cubinet::count_devices
#define cudaDeviceSynchronize ::__cubinet::synchronize_device
#define cudaStreamSynchronize ::__cubinet::synchronize_stream
#define cudaStreamQuery ::__cubinet::query_stream
#define cudaGetDeviceProperties __cubinet_device_properties

// clang-format off
#include <cubinet/torch/checks.h>
#include <cubinet/torch/errors.h>
// What kernels use has no marks, since NVRTC needs none.
#pragma clang force_cuda_host_device begin
#include <cubinet/torch/accessor.h>
#include <cubinet/torch/scalar_type.h>
#include <cubinet/std/complex_functions.h>
#pragma clang force_cuda_host_device end
#include <cubinet/torch/all.h>
#include <cubinet/torch/helpers.h>
#pragma clang force_cuda_host_device begin
#include <cubinet/torch/float8.h>
#include <cubinet/torch/generators.h>
#pragma clang force_cuda_host_device end
#include <cubinet/bindings/object.h>
#include <cubinet/bindings/all.h>
#include <cubinet/bindings/containers.h>
#include <cubinet/bindings/gil.h>
#include <cubinet/bindings/numpy.h>
// clang-format on

#undef __forceinline__
#undef cudaError_t
#undef cudaStream_t
#undef cudaSuccess
#undef cudaErrorNotReady
#undef cudaGetLastError
#undef cudaGetErrorString
#undef cudaGetDevice
#undef cudaGetDeviceCount
#undef cudaDeviceSynchronize
#undef cudaStreamSynchronize
#undef cudaStreamQuery
#undef cudaGetDeviceProperties

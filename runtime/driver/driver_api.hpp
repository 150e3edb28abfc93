// The part of CUDA's driver API that we call, declared here so that building needs no CUDA.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cubinet::detail::cuda {

using Result = int;
using Handle = void*;  ///< a context, module, function, stream or event
using Address = std::uint64_t;

inline constexpr Result success = 0;
inline constexpr Result invalid_value = 1;
inline constexpr Result no_binary_for_gpu = 209;
inline constexpr Result invalid_handle = 400;
inline constexpr Result not_found = 500;
inline constexpr Result out_of_resources = 701;
inline constexpr Result cooperative_launch_too_large = 720;
inline constexpr Result not_supported = 801;
inline constexpr Result invalid_cluster_size = 912;

inline constexpr int relaxed_capture = 2;
inline constexpr unsigned host_memory = 1;
inline constexpr unsigned device_memory = 2;
inline constexpr unsigned untimed_event = 2;
inline constexpr Address legacy_stream = 1;
inline constexpr Address per_thread_stream = 2;

namespace device_attribute {
inline constexpr int max_threads = 1;
inline constexpr int max_block_x = 2;  // y and z follow
inline constexpr int max_grid_x = 5;   // likewise
inline constexpr int processors = 16;
inline constexpr int l2_size = 38;
inline constexpr int capability_major = 75;
inline constexpr int capability_minor = 76;
inline constexpr int max_shared_opt_in = 97;
}  // namespace device_attribute

namespace function_attribute {
inline constexpr int max_threads = 0;
inline constexpr int static_shared = 1;
inline constexpr int registers = 4;
inline constexpr int max_dynamic_shared = 8;
inline constexpr int large_clusters_allowed = 14;
}  // namespace function_attribute

namespace pointer_attribute {
inline constexpr int memory_type = 2;
inline constexpr int device_pointer = 3;
inline constexpr int is_managed = 8;
inline constexpr int device_ordinal = 9;
}  // namespace pointer_attribute

struct LaunchAttribute {
  static constexpr int cooperative = 2;
  static constexpr int cluster_shape = 4;
  static constexpr int programmatic_serialization = 6;

  int id;
  alignas(8) std::array<unsigned, 16> value;
};

struct LaunchConfig {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  unsigned shared_mem;
  Handle stream;
  LaunchAttribute* attributes;
  unsigned attribute_count;
};

// Our name, libcuda's symbol, and the parameters.
#define CUBINET_DRIVER_FUNCTIONS(X)                                                      \
  X(init, cuInit, (unsigned))                                                            \
  X(version, cuDriverGetVersion, (int*))                                                 \
  X(error_name, cuGetErrorName, (Result, const char**))                                  \
  X(error_string, cuGetErrorString, (Result, const char**))                              \
  X(device_count, cuDeviceGetCount, (int*))                                              \
  X(device_get, cuDeviceGet, (int*, int))                                                \
  X(device_attribute, cuDeviceGetAttribute, (int*, int, int))                            \
  X(retain_context, cuDevicePrimaryCtxRetain, (Handle*, int))                            \
  X(current_context, cuCtxGetCurrent, (Handle*))                                         \
  X(set_context, cuCtxSetCurrent, (Handle))                                              \
  X(context_device, cuCtxGetDevice, (int*))                                              \
  X(stream_context, cuStreamGetCtx, (Handle, Handle*))                                   \
  X(exchange_capture_mode, cuThreadExchangeStreamCaptureMode, (int*))                    \
  X(load_module, cuModuleLoadData, (Handle*, const void*))                               \
  X(get_function, cuModuleGetFunction, (Handle*, Handle, const char*))                   \
  X(get_global, cuModuleGetGlobal_v2, (Address*, std::size_t*, Handle, const char*))     \
  X(function_attribute, cuFuncGetAttribute, (int*, int, Handle))                         \
  X(set_function_attribute, cuFuncSetAttribute, (Handle, int, int))                      \
  X(pointer_attributes, cuPointerGetAttributes, (unsigned, const int*, void**, Address)) \
  X(copy_async, cuMemcpyAsync, (Address, Address, std::size_t, Handle))                  \
  X(synchronize_stream, cuStreamSynchronize, (Handle))                                   \
  X(launch, cuLaunchKernelEx, (const LaunchConfig*, Handle, void**, void**))

struct Api {
#define CUBINET_DECLARE(name, symbol, parameters) \
  Result(*name) parameters = nullptr;  // NOLINT(bugprone-macro-parentheses)
  CUBINET_DRIVER_FUNCTIONS(CUBINET_DECLARE)
#undef CUBINET_DECLARE
};

inline Address address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// Each context has such streams of its own.
inline bool is_default_stream(Handle stream) { return address_of(stream) <= per_thread_stream; }

}  // namespace cubinet::detail::cuda

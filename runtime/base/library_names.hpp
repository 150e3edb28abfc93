// NVIDIA's libraries, to which host code's calls are forwarded.
#pragma once

#include <array>
#include <string_view>

#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

struct CudaLibrary {
  std::string_view prefix;  ///< of its functions, and followed by a capital
  std::string_view stem;    ///< of its file
  int version_in_12;        ///< in its file's name, under CUDA 12
  int version_in_13;

  [[nodiscard]] std::string file_in(int cuda_release) const {
    return cuda_library_file(stem, cuda_release == 12 ? version_in_12 : version_in_13);
  }
};

inline constexpr auto cuda_libraries = std::to_array<CudaLibrary>({
    {"cuda", "cudart", 12, 13},
    {"cu", "cuda", 1, 1},
    {"cublas", "cublas", 12, 13},
    {"cublasLt", "cublasLt", 12, 13},
    {"cudnn", "cudnn", 9, 9},
    {"cufft", "cufft", 11, 12},
    {"curand", "curand", 10, 10},
    {"cusolver", "cusolver", 11, 12},
    {"cusparse", "cusparse", 12, 12},
});

/// Null if no library's functions are named so.
constexpr const CudaLibrary* library_of_function(std::string_view name) {
  const auto prefix = name.substr(0, name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  if (prefix.size() == name.size()) return nullptr;
  for (const CudaLibrary& library : cuda_libraries) {
    if (library.prefix == (name.starts_with("cublasLt") ? "cublasLt" : prefix)) return &library;
  }
  return nullptr;
}

/// CUDA's headers add one where stream 0 is the thread's own.
constexpr std::string_view without_stream_suffix(std::string_view name) {
  return name.ends_with("_ptsz") || name.ends_with("_ptds") ? name.substr(0, name.size() - 5)
                                                            : name;
}

/// Whether cubinet itself answers this call of the runtime, through the driver.
inline bool is_answered(std::string_view name) {
  constexpr std::string_view answered =
      " GetLastError PeekAtLastError GetErrorName GetErrorString GetDevice SetDevice"
      " GetDeviceCount GetDeviceProperties GetDeviceProperties_v2 DeviceGetAttribute"
      " DeviceSynchronize ThreadSynchronize Malloc MallocHost MallocManaged MallocAsync Free"
      " FreeHost FreeAsync MemGetInfo Memcpy MemcpyAsync Memset MemsetAsync MemcpyToSymbol"
      " MemcpyToSymbolAsync MemcpyFromSymbol MemcpyFromSymbolAsync GetSymbolAddress"
      " GetSymbolSize StreamCreate StreamCreateWithFlags StreamDestroy StreamSynchronize"
      " StreamQuery StreamWaitEvent EventCreate EventCreateWithFlags EventDestroy EventRecord"
      " EventQuery EventSynchronize EventElapsedTime EventElapsedTime_v2 LaunchKernel"
      " LaunchKernelExC LaunchCooperativeKernel FuncGetAttributes FuncSetAttribute"
      " FuncSetCacheConfig FuncSetSharedMemConfig GetFuncBySymbol"
      " OccupancyMaxActiveBlocksPerMultiprocessor"
      " OccupancyMaxActiveBlocksPerMultiprocessorWithFlags OccupancyAvailableDynamicSMemPerBlock"
      " OccupancyMaxActiveClusters OccupancyMaxPotentialClusterSize GraphAddKernelNode"
      " GraphKernelNodeGetParams GraphKernelNodeSetParams GraphExecKernelNodeSetParams ";
  return name.starts_with("cuda") &&
         contains(answered, concat(' ', without_stream_suffix(name).substr(4), ' '));
}

/// Whether it may take a kernel or a device variable, of which libcudart has never been told.
inline bool needs_a_registered_symbol(std::string_view name) {
  return name.starts_with("cuda") && !is_answered(name) &&
         (name.ends_with("Symbol") || name.starts_with("cudaFunc") || name == "cudaGetKernel");
}

}  // namespace cubinet::detail

// NVIDIA's libraries, to which host code's calls are forwarded.
#pragma once

#include <array>
#include <string_view>

namespace cubinet::detail {

struct CudaLibrary {
  std::string_view prefix;  ///< of its functions, and followed by a capital
  std::string_view stem;    ///< of its file
  int version_in_12;        ///< in its file's name, under CUDA 12
  int version_in_13;
  std::string_view headers;  ///< that declare its functions
};

inline constexpr auto cuda_libraries = std::to_array<CudaLibrary>({
    {"cuda", "cudart", 12, 13, ""},  // see compile/library_prototypes.hpp
    {"cu", "cuda", 1, 1, "cuda.h"},
    {"cublasLt", "cublasLt", 12, 13, "cublasLt.h"},
    {"cudnn", "cudnn", 9, 9, "cudnn_graph.h cudnn_ops.h cudnn_cnn.h cudnn_adv.h"},
    {"cufft", "cufft", 11, 12, "cufft.h cufftXt.h"},
    {"curand", "curand", 10, 10, "curand.h"},
    {"cusolver", "cusolver", 11, 12, "cusolver_common.h cusolverDn.h cusolverSp.h"},
    {"cusparse", "cusparse", 12, 12, "cusparse.h"},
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

}  // namespace cubinet::detail

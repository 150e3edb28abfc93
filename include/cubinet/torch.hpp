// Launches on libtorch's tensors and its current stream. It needs no CUDA headers: link torch_cuda.
#pragma once

#include <ATen/Context.h>
#include <ATen/core/Tensor.h>

#include <cubinet/cubinet.hpp>

// From libtorch's stable C interface, whose header declares it only beside CUDA's.
extern "C" std::int32_t aoti_torch_get_current_cuda_stream(std::int32_t device, void** stream);

namespace cubinet {
namespace detail {

inline DType dtype_of_tensor(const at::Tensor& tensor) {
  switch (tensor.scalar_type()) {
    case at::kBool: return DType::boolean;
    case at::kChar: return DType::int8;
    case at::kShort: return DType::int16;
    case at::kInt: return DType::int32;
    case at::kLong: return DType::int64;
    case at::kByte: return DType::uint8;
    case at::kUInt16: return DType::uint16;
    case at::kUInt32: return DType::uint32;
    case at::kUInt64: return DType::uint64;
    case at::kHalf: return DType::float16;
    case at::kBFloat16: return DType::bfloat16;
    case at::kFloat: return DType::float32;
    case at::kDouble: return DType::float64;
    case at::kComplexHalf: return DType::complex32;
    case at::kComplexFloat: return DType::complex64;
    case at::kComplexDouble: return DType::complex128;
    case at::kFloat8_e4m3fn: return DType::float8_e4m3;
    case at::kFloat8_e5m2: return DType::float8_e5m2;
    default: return DType::other;
  }
}

/// `device` becomes that of a tensor on a GPU. The result may refer to `shaped`.
template <class T>
Argument torch_argument(const T& given, int& device, ShapedArray& shaped) {
  if constexpr (std::is_same_v<T, at::Tensor>) {
    if (!given.defined()) return nullptr;
    if (given.layout() != at::kStrided || !(given.is_cuda() || given.is_cpu()))
      throw ArgumentError("a tensor is " + given.toString() + ".\nPass a dense one on the GPU.");
    if (given.is_neg() || given.is_conj()) {
      throw ArgumentError(
          "a tensor is a lazily negated or conjugated view.\nCall resolve_neg() and resolve_conj() "
          "first.");
    }
    Array array{given.data_ptr(), dtype_of_tensor(given), false, given.is_contiguous()};
    if (given.is_cuda()) array.device = device = static_cast<unsigned char>(given.get_device());
    return shaped = {array, given.sizes(), given.strides()};
  } else if constexpr (std::is_same_v<T, at::Half> || std::is_same_v<T, at::BFloat16>) {
    return static_cast<float>(given);
  } else {
    return given;
  }
}

}  // namespace detail

/// As `kernel(shape, arguments...)`, where a pointer may be given as an `at::Tensor`, and an
/// undefined one is null. With no stream in `shape`, it runs on libtorch's current one.
template <class... Arguments>
void launch(const Kernel& kernel, Launch shape, const Arguments&... arguments) {
  int device = -1;  // libtorch's current one
  std::array<ShapedArray, sizeof...(Arguments)> shaped;
  [[maybe_unused]] auto next = shaped.begin();
  const std::array<Argument, sizeof...(Arguments)> converted{
      detail::torch_argument(arguments, device, *next++)...};
  if (shape.stream == nullptr && (device >= 0 || at::hasCUDA()) &&
      aoti_torch_get_current_cuda_stream(device, &shape.stream) != 0) {
    throw LaunchError("libtorch gave no current stream.\nName one in the launch's shape.");
  }
  kernel.launch(shape, converted);
}

}  // namespace cubinet

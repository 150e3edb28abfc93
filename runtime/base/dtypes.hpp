#pragma once

#include <array>
#include <cstdint>
#include <cubinet/dtype.hpp>
#include <string_view>

namespace cubinet::detail {

struct DTypeInfo {
  DType dtype;
  std::string_view name;       ///< as torch and NumPy spell it
  std::string_view cuda_type;  ///< empty if CUDA has none
};

inline constexpr auto dtypes = std::to_array<DTypeInfo>({
    {DType::any, "untyped", "void"},
    {DType::boolean, "bool", "bool"},
    {DType::int8, "int8", "int8_t"},
    {DType::int16, "int16", "int16_t"},
    {DType::int32, "int32", "int32_t"},
    {DType::int64, "int64", "int64_t"},
    {DType::uint8, "uint8", "uint8_t"},
    {DType::uint16, "uint16", "uint16_t"},
    {DType::uint32, "uint32", "uint32_t"},
    {DType::uint64, "uint64", "uint64_t"},
    {DType::float16, "float16", "__half"},
    {DType::float32, "float32", "float"},
    {DType::float64, "float64", "double"},
    {DType::bfloat16, "bfloat16", "__nv_bfloat16"},
    {DType::complex32, "complex32", "__half2"},
    {DType::complex64, "complex64", "float2"},
    {DType::complex128, "complex128", "double2"},
    {DType::float8_e4m3, "float8_e4m3fn", "__nv_fp8_e4m3"},
    {DType::float8_e5m2, "float8_e5m2", "__nv_fp8_e5m2"},
    {DType::other, "an unsupported dtype", ""},
});

constexpr const DTypeInfo& describe(DType dtype) {
  for (const auto& info : dtypes) {
    if (info.dtype == dtype) return info;
  }
  return dtypes.back();
}

constexpr const DTypeInfo& dtype_named(std::string_view name) {
  for (const auto& info : dtypes) {
    if (info.name == name) return info;
  }
  return dtypes.back();
}

/// DLPack's type codes.
enum class DTypeCode : std::uint8_t {
  signed_integer,
  unsigned_integer,
  floating,
  bfloat = 4,
  complex,
  boolean
};

constexpr DTypeCode code_of(DType dtype) {
  return static_cast<DTypeCode>(static_cast<unsigned>(dtype) >> 8U);
}
constexpr unsigned bits_of(DType dtype) { return static_cast<unsigned>(dtype) & 0xffU; }
constexpr DType make_dtype(DTypeCode code, unsigned bits) {
  if (bits == 0 || bits > 0xffU) return DType::other;
  return static_cast<DType>(static_cast<unsigned>(code) << 8U | bits);
}
constexpr bool is_integer(DType dtype) {
  return code_of(dtype) <= DTypeCode::unsigned_integer || dtype == DType::boolean;
}

}  // namespace cubinet::detail

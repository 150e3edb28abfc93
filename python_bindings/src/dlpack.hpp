// DLPack 1.x, as far as we read it.
#pragma once

#include <cstdint>

namespace cubinet::python::dlpack {

inline constexpr std::int32_t cpu = 1;
inline constexpr std::int32_t cuda = 2;
inline constexpr std::int32_t cuda_host = 3;
inline constexpr std::int32_t cuda_managed = 13;
inline constexpr std::uint64_t read_only_flag = 1;

struct Tensor {
  void* data;
  std::int32_t device_type;
  std::int32_t device_id;
  std::int32_t dimensions;
  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes;
  std::int64_t* shape;
  std::int64_t* strides;  ///< in elements; null means row-major
  std::uint64_t byte_offset;
};

struct VersionedTensor {
  std::uint32_t major;
  std::uint32_t minor;
  void* owner;
  void (*release)(VersionedTensor*);
  std::uint64_t flags;
  Tensor tensor;
};

/// `__dlpack_c_exchange_api__`. Each function returns 0, or sets a Python error.
struct ExchangeApi {
  std::uint32_t major;
  std::uint32_t minor;
  const ExchangeApi* older;
  void* allocate;
  int (*export_owned)(void* object, VersionedTensor** out);
  void* import_owned;
  int (*export_view)(void* object, Tensor* out);  ///< may be null
  int (*current_stream)(std::int32_t device_type, std::int32_t device_id, void** out);
};

}  // namespace cubinet::python::dlpack

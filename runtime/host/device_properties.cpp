#include "runtime/host/device_properties.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/base/text.hpp"

namespace cubinet::detail::host {
namespace {

constexpr std::size_t uuid_offset = 256;
constexpr std::size_t total_memory_offset = 288;

/// The driver's attribute for each field after `totalGlobalMem`. `w` marks a `size_t`, and `r` one
/// that CUDA 13 removed.
constexpr std::string_view attribute_fields =
    "8w 12 10 11w 1 2 3 4 5 6 7 13r 9w 75 76 14w 51w 15r 16 17r 18 19 20r 21 77 69r 22 23 73 74 "
    "70 71 72 45 46 24 25 26 47 48 49 52 42 43 27 28 29 53 54 55 56 57 58 59 60 61 62 63 64 65 "
    "66 67 68 30w 31 32 33 34 50 35 40 41 36r 37 38 108 39 78 79 80 81w 82 83 84 85 86 87r 88 89 "
    "90 91 95 96r 97w 100 101 106 109 111w 99 112 113 114 115 116 117 118 119 121 125 120 129";

/// The last three are spare to CUDA. sysroot/native/prelude.h gives them removed fields' names.
constexpr std::string_view fields_added_in_13 = " 130 131 133 134 139 140 143 13 20 36";

}  // namespace

int fill_device_properties(const Driver& driver, int device, int cuda_release, std::byte* into) {
  const bool is_12 = cuda_release == 12;
  std::fill_n(into, is_12 ? 1032 : 1008, std::byte());
  const std::string fields = concat(attribute_fields, is_12 ? "" : fields_added_in_13);
  std::size_t offset = total_memory_offset + sizeof(std::size_t);
  for (const std::string_view field : split(fields, ' ')) {
    if (field.ends_with('r') && !is_12) continue;
    int value = 0;  // it stays so if the driver is older than the field
    driver.api().device_attribute(&value, leading_number(field).value(), device);
    const std::size_t size = field.ends_with('w') ? sizeof(std::size_t) : sizeof value;
    offset += offset % size;
    std::memcpy(into + offset, &value, sizeof value);
    offset += size;
  }
  int status = driver.call("cuDeviceGetName", into, int{uuid_offset}, device);
  if (status == cuda::success)
    status = driver.call("cuDeviceGetUuid_v2", into + uuid_offset, device);
  if (status == cuda::success)
    status = driver.call("cuDeviceTotalMem_v2", into + total_memory_offset, device);
  return status;
}

}  // namespace cubinet::detail::host

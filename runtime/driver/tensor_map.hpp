// The descriptors through which Hopper's copy engine (TMA) reads and writes tiles of a tensor.
#pragma once

#include <cubinet/launch.hpp>
#include <vector>

#include "runtime/driver/driver.hpp"

namespace cubinet::detail {

using TensorMap = std::array<std::byte, 128>;

/// Lists are in the order of the tensor's own dimensions, and amounts of memory in bytes.
struct Tiling {
  std::vector<std::int64_t> box;
  std::vector<std::int64_t> element_strides;  ///< all 1, if it is empty
  int swizzle = 0;
  int l2_promotion = 0;
  bool fills_with_nan = false;
};

/// Throws `ArgumentError`, naming the rule that is broken.
TensorMap encode_tensor_map(const Driver& driver, const ShapedArray& tensor, Tiling tiling);

}  // namespace cubinet::detail

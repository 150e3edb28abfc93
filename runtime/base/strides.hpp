#pragma once

#include <cstddef>
#include <cstdint>

namespace cubinet::detail {

/// Row-major with no gaps. `extent(i)` and `stride(i)` describe dimension `i`.
template <class Extent, class Stride>
bool is_contiguous(std::size_t dimensions, std::int64_t unit, Extent extent, Stride stride) {
  bool contiguous = true;
  for (std::size_t i = dimensions; i-- > 0;) {
    if (extent(i) == 0) return true;
    contiguous &= extent(i) == 1 || stride(i) == unit;
    unit *= extent(i);
  }
  return contiguous;
}

}  // namespace cubinet::detail

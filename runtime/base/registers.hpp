#pragma once

#include <algorithm>

namespace cubinet::detail {

/// How many warps a multiprocessor has registers for, at so many a thread. They are given out in
/// steps of 8 a thread and 4 warps.
constexpr int warps_by_registers(int registers) {
  const int per_warp = (std::max(registers, 1) + 7) / 8 * 8 * 32;
  return 65536 / per_warp / 4 * 4;
}

}  // namespace cubinet::detail

#pragma once

#include <compare>
#include <cstdint>

namespace cubinet::detail {

/// Who has a copy of a cubin's code and variables. A green context shares the primary one's.
struct Home {
  int device = 0;
  /// 0 for the GPU's primary context, and else the driver's number for one that the user made.
  /// Unlike a handle, a number is never given again.
  std::uint64_t number = 0;

  auto operator<=>(const Home&) const = default;
};

/// Where work runs.
struct Context {
  void* handle = nullptr;
  Home home;
  bool is_current = false;  ///< known to be this thread's
};

}  // namespace cubinet::detail

// Calls a C function whose parameters are known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace cubinet::detail {

struct ForeignArgument {
  /// At most 8, or a struct of more than 16. Linux on x86-64 also takes a struct of two integers.
  std::span<const std::byte> bytes;
  bool is_real = false;
};

inline constexpr std::size_t most_foreign_words = 48;
inline constexpr std::size_t most_foreign_reals = 8;

/// The result must be an integer or a pointer. On the 64-bit systems that CUDA supports, the caller
/// removes the arguments, so one long prototype serves for every function.
std::uint64_t call_foreign(void* function, std::span<const ForeignArgument> arguments);

}  // namespace cubinet::detail

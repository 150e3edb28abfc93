// Conversions for float16 and bfloat16.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace cubinet::detail {

/// A 16-bit IEEE-style format with `Fraction` explicit bits of significand.
template <int Fraction>
struct SmallFloat {
  static constexpr int bias = (1 << (14 - Fraction)) - 1;
  static constexpr unsigned infinity = 0x7fffU >> Fraction << Fraction;

  /// Rounds once, to nearest and to even.
  static std::uint16_t from_double(double value) {
    if (std::isnan(value)) return 0x7fff;
    const unsigned sign = std::signbit(value) ? 0x8000U : 0U;
    if (std::isinf(value)) return static_cast<std::uint16_t>(sign | infinity);
    const int exponent = value == 0 ? 1 - bias : std::max(std::ilogb(value), 1 - bias);
    // The significand's leading bit, and any carry from rounding, add to the exponent field.
    const double significand = std::nearbyint(std::ldexp(std::fabs(value), Fraction - exponent));
    const auto bits = (static_cast<unsigned>(exponent + bias - 1) << Fraction) +
                      static_cast<unsigned>(significand);
    return static_cast<std::uint16_t>(sign | std::min(bits, infinity));
  }
};

using Float16 = SmallFloat<10>;
using BFloat16 = SmallFloat<7>;

}  // namespace cubinet::detail

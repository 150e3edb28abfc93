// `int_least8_t` and its kin, `max_align_t` and `to_integer`.
#pragma once

#include <cubinet/std/type_traits.h>

namespace std {
#define __CUBINET_WIDTH(bits, Fast)            \
  using int_least##bits##_t = int##bits##_t;   \
  using uint_least##bits##_t = uint##bits##_t; \
  using int_fast##bits##_t = Fast;             \
  using uint_fast##bits##_t = make_unsigned_t<Fast>;
__CUBINET_WIDTH(8, int8_t)
__CUBINET_WIDTH(16, long)
__CUBINET_WIDTH(32, long)
__CUBINET_WIDTH(64, int64_t)
struct alignas(16) max_align_t {
  char __bytes[32];
};

template <class Integer>
constexpr Integer to_integer(byte value) noexcept {
  return Integer(value);
}
}  // namespace std

using std::int_fast16_t, std::int_fast32_t, std::int_fast64_t, std::int_fast8_t, std::int_least16_t,
    std::int_least32_t, std::int_least64_t, std::int_least8_t, std::max_align_t, std::uint_fast16_t,
    std::uint_fast32_t, std::uint_fast64_t, std::uint_fast8_t, std::uint_least16_t,
    std::uint_least32_t, std::uint_least64_t, std::uint_least8_t;

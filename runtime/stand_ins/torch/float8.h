// The arithmetic of torch's 8-bit reals, which goes through float.
#pragma once

namespace __cubinet {

/// Rounds to the nearest, and to even. What is too large, or a NaN, becomes `too_large` or 0x7f.
template <int fraction, int bias, unsigned largest, unsigned too_large>
uint8_t to_float8(float value) {
  const unsigned sign = __cubinet::same_bits<unsigned, float>(value) >> 24 & 0x80,
                 bits = __cubinet::same_bits<unsigned, float>(value) & 0x7fffffff;
  if (value != value) return sign | 0x7f;
  // Adding this leaves a subnormal's last place as the sum's.
  const float scale = __cubinet::same_bits<float, unsigned>((127 + 24 - bias - fraction) << 23);
  if (bits < (128u - bias) << 23)
    return sign | (__cubinet::same_bits<unsigned, float>(
                       __cubinet::same_bits<float, unsigned>(bits) + scale) -
                   __cubinet::same_bits<unsigned, float>(scale));
  constexpr int dropped = 23 - fraction;
  const unsigned rounded =
      (bits - ((127u - bias) << 23) + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
  return sign | (rounded > largest ? too_large : rounded);
}

}  // namespace __cubinet

namespace c10 {

inline Float8_e5m2::Float8_e5m2(float value) : x(__cubinet::to_float8<2, 15, 0x7b, 0x7c>(value)) {}
inline Float8_e5m2::operator float() const { return __cubinet::half_to_float(x << 8); }
inline Float8_e4m3fn::Float8_e4m3fn(float value)
    : x(__cubinet::to_float8<3, 7, 0x7e, 0x7f>(value)) {}
inline Float8_e4m3fn::operator float() const {
  return (x & 0x7f) == 0x7f ? NAN
                            : __cubinet::half_to_float((x & 0x80) << 8 | (x & 0x7f) << 7) * 256;
}

#define __CUBINET_FLOAT8_OPERATORS(Small)                              \
  inline Small operator-(const Small& value) { return -float(value); } \
  __CUBINET_SMALL_OPERATOR(Small, +)                                   \
  __CUBINET_SMALL_OPERATOR(Small, -)                                   \
  __CUBINET_SMALL_OPERATOR(Small, *)                                   \
  __CUBINET_SMALL_OPERATOR(Small, /)
__CUBINET_FLOAT8_OPERATORS(Float8_e5m2)
__CUBINET_FLOAT8_OPERATORS(Float8_e4m3fn)

__CUBINET_CONSTANT ScalarType kFloat8_e5m2fnuz = ScalarType::Float8_e5m2fnuz,
                              kFloat8_e4m3fnuz = ScalarType::Float8_e4m3fnuz,
                              kFloat8_e8m0fnu = ScalarType::Float8_e8m0fnu;
constexpr bool isFloat8Type(ScalarType type) {
  return (int(type) >= 23 && int(type) <= 26) || type == kFloat8_e8m0fnu;
}

}  // namespace c10

namespace std {
__CUBINET_FLOAT_LIMITS(c10::Float8_e5m2, 3, __CUBINET_BITS(0x04), __CUBINET_BITS(0x7b),
                       __CUBINET_BITS(0xfb), __CUBINET_BITS(0x34), __CUBINET_BITS(1),
                       __CUBINET_BITS(0x7c), __CUBINET_BITS(0x7f))
template <>
struct numeric_limits<c10::Float8_e4m3fn> : __limits<c10::Float8_e4m3fn, 4, 4, true> {
  using __Type = c10::Float8_e4m3fn;
  static constexpr bool has_infinity = false;
  static constexpr int max_exponent = 8;
  static constexpr __Type min() noexcept { return {0x08, {}}; }
  static constexpr __Type max() noexcept { return {0x7e, {}}; }
  static constexpr __Type lowest() noexcept { return {0xfe, {}}; }
  static constexpr __Type epsilon() noexcept { return {0x20, {}}; }
  static constexpr __Type denorm_min() noexcept { return {1, {}}; }
  static constexpr __Type quiet_NaN() noexcept { return {0x7f, {}}; }
};
}  // namespace std

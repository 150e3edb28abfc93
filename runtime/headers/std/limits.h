#pragma once

#include <cubinet/libc/limits.h>
#include <cubinet/libc/math.h>

namespace std {

template <class Type, bool = is_integral_v<Type>>
struct __limits {
  static __CUBINET_CONSTANT bool is_specialized = false;
  static __CUBINET_CONSTANT bool is_signed = false;
  static __CUBINET_CONSTANT bool is_integer = false;
  static __CUBINET_CONSTANT bool has_infinity = false;
  static __CUBINET_CONSTANT bool has_quiet_NaN = false;
  static constexpr Type min() { return Type(); }
  static constexpr Type max() { return Type(); }
  static constexpr Type lowest() { return Type(); }
  static constexpr Type epsilon() { return Type(); }
  static constexpr Type infinity() { return Type(); }
  static constexpr Type quiet_NaN() { return Type(); }
};

template <class Type>
struct __limits<Type, true> : __limits<Type, false> {
  static __CUBINET_CONSTANT bool is_specialized = true;
  static __CUBINET_CONSTANT bool is_signed = is_signed_v<Type>;
  static __CUBINET_CONSTANT bool is_integer = true;
  static __CUBINET_CONSTANT int digits = is_same_v<Type, bool> ? 1 : sizeof(Type) * 8 - is_signed;
  static __CUBINET_CONSTANT int digits10 = digits * 3 / 10;
  static constexpr Type max() { return Type(~0ULL >> (64 - digits)); }
  static constexpr Type min() { return is_signed ? Type(-1 - max()) : Type(0); }
  static constexpr Type lowest() { return min(); }
};

template <class Type>
struct numeric_limits : __limits<Type> {};
template <class Type>
struct numeric_limits<const Type> : numeric_limits<Type> {};

#define __CUBINET_FLOAT_LIMITS(Type, bits, least, most, most_negative, step, tiniest, endless, \
                               not_a_number)                                                   \
  template <>                                                                                  \
  struct numeric_limits<Type> {                                                                \
    static __CUBINET_CONSTANT bool is_specialized = true;                                      \
    static __CUBINET_CONSTANT bool is_signed = true;                                           \
    static __CUBINET_CONSTANT bool is_integer = false;                                         \
    static __CUBINET_CONSTANT bool has_infinity = true;                                        \
    static __CUBINET_CONSTANT bool has_quiet_NaN = true;                                       \
    static __CUBINET_CONSTANT int digits = bits;                                               \
    static __CUBINET_CONSTANT int digits10 = (bits - 1) * 3 / 10;                              \
    static constexpr Type min() { return least; }                                              \
    static constexpr Type max() { return most; }                                               \
    static constexpr Type lowest() { return most_negative; }                                   \
    static constexpr Type epsilon() { return step; }                                           \
    static constexpr Type denorm_min() { return tiniest; }                                     \
    static constexpr Type infinity() { return endless; }                                       \
    static constexpr Type quiet_NaN() { return not_a_number; }                                 \
  };
__CUBINET_FLOAT_LIMITS(float, 24, FLT_MIN, FLT_MAX, -FLT_MAX, FLT_EPSILON, 0x1p-149f, INFINITY, NAN)
__CUBINET_FLOAT_LIMITS(double, 53, DBL_MIN, DBL_MAX, -DBL_MAX, DBL_EPSILON, 0x1p-1074, HUGE_VAL,
                       NAN)

}  // namespace std

#pragma once

#include <cubinet/libc/limits.h>
#include <cubinet/libc/math.h>
#include <cubinet/portable.h>

namespace std {

enum float_round_style {
  round_indeterminate = -1,
  round_toward_zero,
  round_to_nearest,
  round_toward_infinity,
  round_toward_neg_infinity
};
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };

/// What follows from the bits of a type's digits and of its exponent. An integer has none of the
/// second, and a type that is no number has neither.
template <class Type, int bits, int exponent_bits, bool has_sign>
struct __limits {
  static __CUBINET_CONSTANT bool __real = exponent_bits != 0;
  static __CUBINET_CONSTANT bool is_specialized = bits != 0;
  static __CUBINET_CONSTANT bool is_signed = has_sign;
  static __CUBINET_CONSTANT bool is_integer = bits != 0 && !__real;
  static __CUBINET_CONSTANT bool is_exact = is_integer;
  static __CUBINET_CONSTANT bool is_bounded = is_specialized;
  static __CUBINET_CONSTANT bool is_modulo = bits > 1 && !has_sign;
  static __CUBINET_CONSTANT bool is_iec559 = __real && bits != 8;  // bfloat16 is not IEEE's
  static __CUBINET_CONSTANT bool has_infinity = __real;
  static __CUBINET_CONSTANT bool has_quiet_NaN = __real;
  static __CUBINET_CONSTANT bool has_signaling_NaN = __real;
  static __CUBINET_CONSTANT bool has_denorm_loss = false;
  static __CUBINET_CONSTANT bool traps = is_integer;
  static __CUBINET_CONSTANT bool tinyness_before = false;
  static __CUBINET_CONSTANT float_denorm_style has_denorm = float_denorm_style(__real);
  static __CUBINET_CONSTANT float_round_style round_style = float_round_style(__real);
  static __CUBINET_CONSTANT int radix = bits != 0 ? 2 : 0;
  static __CUBINET_CONSTANT int digits = bits;
  // The logarithm of 2 is 0.30103.
  static __CUBINET_CONSTANT int digits10 = (bits - __real) * 30103 / 100000;
  static __CUBINET_CONSTANT int max_digits10 = __real ? 2 + bits * 30103 / 100000 : 0;
  static __CUBINET_CONSTANT int max_exponent = (1 << exponent_bits) / 2;
  static __CUBINET_CONSTANT int min_exponent = __real ? 3 - max_exponent : 0;
  static __CUBINET_CONSTANT int max_exponent10 = max_exponent * 30103 / 100000;
  static __CUBINET_CONSTANT int min_exponent10 = (min_exponent - 1) * 30103 / 100000;

  static constexpr Type max() noexcept {
    if constexpr (is_integer)
      return Type(((Type(1) << (bits - 1)) - 1) * 2 + 1);
    else
      return Type();
  }
  static constexpr Type min() noexcept {
    if constexpr (is_integer && has_sign)
      return Type(-1 - max());
    else
      return Type();
  }
  static constexpr Type lowest() noexcept { return min(); }
  static constexpr Type epsilon() noexcept { return Type(); }
  static constexpr Type denorm_min() noexcept { return Type(); }
  static constexpr Type infinity() noexcept { return Type(); }
  static constexpr Type quiet_NaN() noexcept { return Type(); }
  static constexpr Type round_error() noexcept {
    if constexpr (__real)
      return Type(0.5f);
    else
      return Type();
  }
};

template <class Type, bool = is_integral_v<Type> || __is_among<Type, __int128, unsigned __int128>>
struct __plain_limits : __limits<Type, 0, 0, false> {};
template <class Type>
struct __plain_limits<Type, true>
    : __limits<Type, is_same_v<Type, bool> ? 1 : sizeof(Type) * 8 - (Type(-1) < Type(1)), 0,
               (Type(-1) < Type(1))> {};

template <class Type>
struct numeric_limits : __plain_limits<Type> {};
template <class Type>
struct numeric_limits<const Type> : numeric_limits<Type> {};
template <class Type>
struct numeric_limits<volatile Type> : numeric_limits<Type> {};
template <class Type>
struct numeric_limits<const volatile Type> : numeric_limits<Type> {};

__CUBINET_FLOAT_LIMITS(float, 24, FLT_MIN, FLT_MAX, -FLT_MAX, FLT_EPSILON, 0x1p-149f, INFINITY, NAN)
__CUBINET_FLOAT_LIMITS(double, 53, DBL_MIN, DBL_MAX, -DBL_MAX, DBL_EPSILON, 0x1p-1074, HUGE_VAL,
                       NAN)
/// In a kernel it is a `double`. Host code that names it is refused.
template <>
struct numeric_limits<long double> : numeric_limits<double> {};

}  // namespace std

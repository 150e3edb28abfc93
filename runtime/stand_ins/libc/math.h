// Adds constants, integer overloads and `std::` names to the functions that NVRTC declares.
#pragma once

#include <cubinet/libc/inexact_math.h>
#include <cubinet/std/type_traits.h>

// Keywords of NVRTC's front end, and the only such constants that all its releases have.
#define INFINITY __INFINITY__
#define NAN __NAN__
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401

#define __CUBINET_EXACT_UNARY(each)                                                     \
  each(ceil) each(fabs) each(floor) each(llrint) each(llround) each(lrint) each(lround) \
      each(nearbyint) each(rint) each(round) each(sqrt) each(trunc) each(ilogb) each(logb)
#define __CUBINET_EXACT_BINARY(each) each(copysign) each(fdim) each(fmax) each(fmin) each(nextafter)

#define __CUBINET_UNARY(name)                                                      \
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0> \
  auto name(Integer value) {                                                       \
    return name(double(value));                                                    \
  }                                                                                \
  namespace std {                                                                  \
  using ::name, ::name##f;                                                         \
  }
#define __CUBINET_PROMOTING(name)                                                                 \
  namespace __cubinet::promoting {                                                                \
  template <class Left, class Right,                                                              \
            std::enable_if_t<std::is_arithmetic_v<Left> && std::is_arithmetic_v<Right>, int> = 0> \
  double name(Left left, Right right) {                                                           \
    return ::name(double(left), double(right));                                                   \
  }                                                                                               \
  }                                                                                               \
  using __cubinet::promoting::name;
#define __CUBINET_BINARY(name) \
  __CUBINET_PROMOTING(name)    \
  namespace std {              \
  using ::name, ::name##f;     \
  }

CUBINET_INEXACT_UNARY(__CUBINET_UNARY)
__CUBINET_EXACT_UNARY(__CUBINET_UNARY)
CUBINET_INEXACT_BINARY_BUT_POW(__CUBINET_BINARY)
__CUBINET_EXACT_BINARY(__CUBINET_BINARY)
__CUBINET_PROMOTING(pow)

// Where NVRTC's overloads are not the standard's, `std` has its own. They are templates, so that
// under `using namespace std` NVRTC's win, instead of the call being ambiguous.
#define __CUBINET_CLASSIFIER(name)                                       \
  template <class = void>                                                \
  bool name(float value) {                                               \
    return ::name(value);                                                \
  }                                                                      \
  template <class = void>                                                \
  bool name(double value) {                                              \
    return ::name(value);                                                \
  }                                                                      \
  template <class Integer, enable_if_t<is_integral_v<Integer>, int> = 0> \
  bool name(Integer value) {                                             \
    return ::name(double(value));                                        \
  }

namespace std {
using ::abs, ::fma, ::fmaf, ::frexp, ::labs, ::ldexp, ::llabs, ::modf, ::nan, ::nanf, ::powf,
    ::scalbn;

__CUBINET_CLASSIFIER(isfinite)
__CUBINET_CLASSIFIER(isinf)
__CUBINET_CLASSIFIER(isnan)
__CUBINET_CLASSIFIER(signbit)

using __cubinet::promoting::pow;
template <class = void>
float pow(float base, float exponent) {
  return ::pow(base, exponent);
}
template <class = void>
double pow(double base, double exponent) {
  return ::pow(base, exponent);
}

template <class First, class Second, class Third,
          enable_if_t<is_arithmetic_v<First> && is_arithmetic_v<Second> && is_arithmetic_v<Third>,
                      int> = 0>
double fma(First first, Second second, Third third) {
  return ::fma(double(first), double(second), double(third));
}
}  // namespace std

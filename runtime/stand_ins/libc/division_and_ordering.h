// `div`, the comparisons that know NaN, and `remquo` and its kin.
#pragma once

#include <cubinet/std/limits.h>

#define __CUBINET_DIVISION(name, Integer) \
  struct name##_t {                       \
    Integer quot, rem;                    \
  };                                      \
  inline name##_t name(Integer left, Integer right) { return {left / right, left % right}; }
#define __CUBINET_QUIET_COMPARISON(name, test)  \
  template <class Left, class Right>            \
  constexpr bool name(Left left, Right right) { \
    return test;                                \
  }

namespace std {

__CUBINET_DIVISION(div, int)
__CUBINET_DIVISION(ldiv, long)
__CUBINET_DIVISION(lldiv, long long)
inline ldiv_t div(long left, long right) { return ldiv(left, right); }
inline lldiv_t div(long long left, long long right) { return lldiv(left, right); }

__CUBINET_QUIET_COMPARISON(isgreater, left > right)
__CUBINET_QUIET_COMPARISON(isgreaterequal, left >= right)
__CUBINET_QUIET_COMPARISON(isless, left < right)
__CUBINET_QUIET_COMPARISON(islessequal, left <= right)
__CUBINET_QUIET_COMPARISON(islessgreater, left<right || left> right)
__CUBINET_QUIET_COMPARISON(isunordered, left != left || right != right)
template <class Number>
bool isnormal(Number value) {
  if constexpr (is_integral_v<Number>)
    return value != 0;
  else
    return std::isfinite(value) && ::fabs(value) >= numeric_limits<Number>::min();
}

using ::remquo, ::remquof, ::scalbln, ::scalblnf, ::scalbnf;
using float_t = float;
using double_t = double;

}  // namespace std

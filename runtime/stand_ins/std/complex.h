// `std::complex`.
#pragma once

#include <cubinet/std/complex_arithmetic.h>
#include <cubinet/std/complex_functions.h>

namespace std {

template <class Real>
struct complex {
  __CUBINET_COMPLEX_MEMBERS
  constexpr complex& operator/=(const complex& other) {
    return *this = __cubinet::scaled_quotient(*this, other);
  }
};

template <class Real>
complex<Real> polar(const Real& size, const Real& angle = Real()) {
  return {size * ::cos(angle), size * ::sin(angle)};
}

}  // namespace std

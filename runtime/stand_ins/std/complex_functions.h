// The functions of `c10::complex` and, under NVRTC, of `std::complex`.
#pragma once

#include <cubinet/std/ostream.h>

namespace std {

#define __CUBINET_OF_COMPLEX \
  template <template <class> class Complex, class Real, class = decltype(Complex<Real>::imag_)>

__CUBINET_OF_COMPLEX constexpr Real real(const Complex<Real>& value) { return value.real_; }
__CUBINET_OF_COMPLEX constexpr Real imag(const Complex<Real>& value) { return value.imag_; }
__CUBINET_OF_COMPLEX constexpr Real norm(const Complex<Real>& value) {
  return value.real_ * value.real_ + value.imag_ * value.imag_;
}
__CUBINET_OF_COMPLEX constexpr Complex<Real> conj(const Complex<Real>& value) {
  return {value.real_, -value.imag_};
}
__CUBINET_OF_COMPLEX Real abs(const Complex<Real>& value) {
  return ::hypot(value.real_, value.imag_);
}
__CUBINET_OF_COMPLEX Real arg(const Complex<Real>& value) {
  return ::atan2(value.imag_, value.real_);
}

__CUBINET_OF_COMPLEX Complex<Real> exp(const Complex<Real>& value) {
  const Real size = ::exp(value.real_);
  return {size * ::cos(value.imag_), value.imag_ == 0 ? value.imag_ : size * ::sin(value.imag_)};
}
__CUBINET_OF_COMPLEX Complex<Real> log(const Complex<Real>& value) {
  return {::log(std::abs(value)), std::arg(value)};
}
__CUBINET_OF_COMPLEX Complex<Real> log10(const Complex<Real>& value) {
  return std::log(value) / ::log(Real(10));
}
__CUBINET_OF_COMPLEX Complex<Real> sqrt(const Complex<Real>& value) {
  const Real larger = ::sqrt(std::abs(value) / 2 + ::fabs(value.real_) / 2);
  const Real smaller = larger == 0 ? larger : ::fabs(value.imag_) / (2 * larger);
  if (value.real_ >= 0) return {larger, ::copysign(smaller, value.imag_)};
  return {smaller, ::copysign(larger, value.imag_)};
}
__CUBINET_OF_COMPLEX Complex<Real> sinh(const Complex<Real>& value) {
  return {::sinh(value.real_) * ::cos(value.imag_), ::cosh(value.real_) * ::sin(value.imag_)};
}
__CUBINET_OF_COMPLEX Complex<Real> cosh(const Complex<Real>& value) {
  return {::cosh(value.real_) * ::cos(value.imag_), ::sinh(value.real_) * ::sin(value.imag_)};
}
__CUBINET_OF_COMPLEX Complex<Real> tanh(const Complex<Real>& value) {
  const Real real = ::tanh(value.real_), imaginary = ::tan(value.imag_);
  return Complex<Real>(real, imaginary) / Complex<Real>(1, real * imaginary);
}
__CUBINET_OF_COMPLEX Complex<Real> sin(const Complex<Real>& value) {
  const auto turned = std::sinh(Complex<Real>(-value.imag_, value.real_));
  return {turned.imag_, -turned.real_};
}
__CUBINET_OF_COMPLEX Complex<Real> cos(const Complex<Real>& value) {
  return std::cosh(Complex<Real>(-value.imag_, value.real_));
}
__CUBINET_OF_COMPLEX Complex<Real> tan(const Complex<Real>& value) {
  const auto turned = std::tanh(Complex<Real>(-value.imag_, value.real_));
  return {turned.imag_, -turned.real_};
}
__CUBINET_OF_COMPLEX Complex<Real> pow(
    const Complex<Real>& base, const typename __cubinet::Itself<Complex<Real>>::type& exponent) {
  if (base == Complex<Real>()) return Real(exponent == Complex<Real>());
  return std::exp(exponent * std::log(base));
}
__CUBINET_OF_COMPLEX Complex<Real> pow(const typename __cubinet::Itself<Real>::type& base,
                                       const Complex<Real>& exponent) {
  return std::pow(Complex<Real>(base), exponent);
}

__CUBINET_OF_COMPLEX ostream& operator<<(ostream& stream, const Complex<Real>& value) {
  ostringstream text;
  text.flags(stream.flags());
  text.precision(stream.precision());
  text << '(' << value.real_ << ',' << value.imag_ << ')';
  return stream << text.str();
}

}  // namespace std

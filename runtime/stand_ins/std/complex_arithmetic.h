// The members that `std::complex` and `c10::complex` share.
#pragma once

// As the real ones, they are templates, and so give way to a library's own, such as Eigen's.
#define __CUBINET_COMPLEX_OPERATOR(op)                                           \
  template <class = void>                                                        \
  friend constexpr complex operator op(complex left, const complex& right) {     \
    return left op## = right;                                                    \
  }                                                                              \
  template <class = void>                                                        \
  friend constexpr complex operator op(complex left, const Real& right) {        \
    return left op## = right;                                                    \
  }                                                                              \
  template <class = void>                                                        \
  friend constexpr complex operator op(const Real& left, const complex& right) { \
    return complex(left) op right;                                               \
  }

#define __CUBINET_COMPLEX_MEMBERS                                                            \
  using value_type = Real;                                                                   \
  constexpr complex(const Real& real_part = {}, const Real& imaginary_part = {})             \
      : real_(real_part), imag_(imaginary_part) {}                                           \
  template <class Other, std::enable_if_t<(sizeof(Other) < sizeof(Real)), int> = 0>          \
  constexpr complex(const complex<Other>& other) : real_(other.real_), imag_(other.imag_) {} \
  template <class Other, std::enable_if_t<(sizeof(Other) > sizeof(Real)), int> = 0>          \
  constexpr explicit complex(const complex<Other>& other)                                    \
      : real_(other.real_), imag_(other.imag_) {}                                            \
  constexpr Real real() const { return real_; }                                              \
  constexpr Real imag() const { return imag_; }                                              \
  constexpr void real(Real value) { real_ = value; }                                         \
  constexpr void imag(Real value) { imag_ = value; }                                         \
  constexpr complex operator+() const { return *this; }                                      \
  constexpr complex operator-() const { return {-real_, -imag_}; }                           \
  constexpr complex& operator+=(const Real& other) {                                         \
    real_ += other;                                                                          \
    return *this;                                                                            \
  }                                                                                          \
  constexpr complex& operator-=(const Real& other) {                                         \
    real_ -= other;                                                                          \
    return *this;                                                                            \
  }                                                                                          \
  constexpr complex& operator*=(Real other) {                                                \
    real_ *= other;                                                                          \
    imag_ *= other;                                                                          \
    return *this;                                                                            \
  }                                                                                          \
  constexpr complex& operator/=(Real other) {                                                \
    real_ /= other;                                                                          \
    imag_ /= other;                                                                          \
    return *this;                                                                            \
  }                                                                                          \
  constexpr complex& operator+=(const complex& other) {                                      \
    real_ += other.real_;                                                                    \
    imag_ += other.imag_;                                                                    \
    return *this;                                                                            \
  }                                                                                          \
  constexpr complex& operator-=(const complex& other) {                                      \
    real_ -= other.real_;                                                                    \
    imag_ -= other.imag_;                                                                    \
    return *this;                                                                            \
  }                                                                                          \
  constexpr complex& operator*=(const complex& other) {                                      \
    return *this = {real_ * other.real_ - imag_ * other.imag_,                               \
                    real_ * other.imag_ + imag_ * other.real_};                              \
  }                                                                                          \
  __CUBINET_COMPLEX_OPERATOR(+)                                                              \
  __CUBINET_COMPLEX_OPERATOR(-)                                                              \
  __CUBINET_COMPLEX_OPERATOR(*)                                                              \
  __CUBINET_COMPLEX_OPERATOR(/)                                                              \
  template <class = void>                                                                    \
  friend constexpr bool operator==(const complex& left, const complex& right) {              \
    return left.real_ == right.real_ && left.imag_ == right.imag_;                           \
  }                                                                                          \
  template <class = void>                                                                    \
  friend constexpr bool operator!=(const complex& left, const complex& right) {              \
    return !(left == right);                                                                 \
  }                                                                                          \
  Real real_, imag_;

namespace __cubinet {
/// Scaled by the divisor's larger part, so that nothing overflows on the way.
template <class Complex>
constexpr Complex scaled_quotient(const Complex& left, const Complex& right) {
  using Real = typename Complex::value_type;
  const auto size = [](Real part) { return part < Real(0) ? Real(-part) : part; };
  const Real real = right.real_, imaginary = right.imag_;
  if (real == Real(0) && imaginary == Real(0))
    return {left.real_ / size(real), left.imag_ / size(real)};
  if (size(real) >= size(imaginary)) {
    const Real ratio = imaginary / real, scale = Real(1) / (real + imaginary * ratio);
    return {(left.real_ + left.imag_ * ratio) * scale, (left.imag_ - left.real_ * ratio) * scale};
  }
  const Real ratio = real / imaginary, scale = Real(1) / (imaginary + real * ratio);
  return {(left.real_ * ratio + left.imag_) * scale, (left.imag_ * ratio - left.real_) * scale};
}
}  // namespace __cubinet

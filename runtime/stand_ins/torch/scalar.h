// A number of any type.
#pragma once

#include <cubinet/torch/scalar_type.h>

namespace __cubinet {
template <class Number>
__CUBINET_CONSTANT bool is_torch_complex = false;
template <class Real>
__CUBINET_CONSTANT bool is_torch_complex<c10::complex<Real>> = true;

/// As in torch, a negative integer may wrap to an unsigned type.
template <class Number>
bool fits(const Value& given) {
  using Limits = std::numeric_limits<Number>;
  if (given.kind == Kind::real || given.kind == Kind::complex) {
    if (given.real - given.real != 0) return Limits::has_infinity;
    return given.real >= double(Limits::lowest()) && given.real <= double(Limits::max());
  }
  const bool is_negative = given.kind == Kind::integer && given.integer < 0;
  const uint64_t magnitude = is_negative ? -uint64_t(given.integer) : given.integer;
  if constexpr (Limits::is_integer)
    return magnitude <= uint64_t(Limits::max()) + (is_negative && Limits::is_signed);
  else
    return double(magnitude) <= double(Limits::max());
}

[[noreturn]] inline __noinline__ void refuse_conversion(c10::ScalarType type) {
  request(__cubinet::calls::refuse_conversion(), int(type));
  __builtin_unreachable();
}
}  // namespace __cubinet

namespace c10 {

class Scalar {
  using Kind = __cubinet::Kind;

 public:
  Scalar() : Scalar(0) {}
  template <class Number,
            std::enable_if_t<std::is_arithmetic_v<Number> ||
                                 (std::is_enum_v<Number> && std::is_convertible_v<Number, int>),
                             int> = 0>
  Scalar(Number number)
      : __value(__cubinet::Convert<std::conditional_t<std::is_same_v<Number, bool>, bool,
                                                      decltype(+number)>>::value(number)) {}
  Scalar(Half number) : Scalar(float(number)) {}
  Scalar(BFloat16 number) : Scalar(float(number)) {}
  template <class Real>
  Scalar(complex<Real> number)
      : __value(__cubinet::make_value(Kind::complex,
                                      __cubinet::same_bits<long long, double>(number.real()),
                                      __cubinet::same_bits<long long, double>(number.imag()))) {}

  bool isFloatingPoint() const { return __value.kind == Kind::real; }
  bool isComplex() const { return __value.kind == Kind::complex; }
  bool isSymbolic() const { return false; }
  bool isBoolean() const { return __value.kind == Kind::boolean; }
  bool isIntegral(bool with_bool = false) const {
    return isBoolean() ? with_bool : !isFloatingPoint() && !isComplex();
  }
  ScalarType type() const {
    return isComplex()         ? kComplexDouble
           : isFloatingPoint() ? kDouble
           : isBoolean()       ? kBool
           : is_huge()         ? kUInt64
                               : kLong;
  }

  template <class Number>
  Number to() const {
    const bool has_real = isFloatingPoint() || isComplex();
    const double imaginary =
        isComplex() ? __cubinet::same_bits<double, long long>(__value.count) : 0;
    if constexpr (__cubinet::is_torch_complex<Number>) {
      using Real = typename Number::value_type;
      return {Scalar(has_real ? Scalar(__value.real) : *this).to<Real>(),
              Scalar(imaginary).to<Real>()};
    } else if constexpr (std::is_same_v<Number, bool>) {
      return has_real ? __value.real != 0 || imaginary != 0 : __value.integer != 0;
    } else {
      if (imaginary != 0 || !__cubinet::fits<Number>(__value))
        __cubinet::refuse_conversion(CppTypeToScalarType<Number>::value);
      return has_real    ? Number(__value.real)
             : is_huge() ? Number(uint64_t(__value.integer))
                         : Number(__value.integer);
    }
  }
#define __CUBINET_SCALAR_AS(Type, name) \
  __CUBINET_LAZY Type to##name() const { return to<Type>(); }
  __CUBINET_SCALAR_AS(uint8_t, Byte)
  __CUBINET_SCALAR_AS(int8_t, Char)
  __CUBINET_SCALAR_AS(int16_t, Short)
  __CUBINET_SCALAR_AS(int, Int)
  __CUBINET_SCALAR_AS(int64_t, Long)
  __CUBINET_SCALAR_AS(uint16_t, UInt16)
  __CUBINET_SCALAR_AS(uint32_t, UInt32)
  __CUBINET_SCALAR_AS(uint64_t, UInt64)
  __CUBINET_SCALAR_AS(Half, Half)
  __CUBINET_SCALAR_AS(BFloat16, BFloat16)
  __CUBINET_SCALAR_AS(float, Float)
  __CUBINET_SCALAR_AS(double, Double)
  __CUBINET_SCALAR_AS(bool, Bool)
  __CUBINET_SCALAR_AS(complex<float>, ComplexFloat)
  __CUBINET_SCALAR_AS(complex<double>, ComplexDouble)

  __CUBINET_LAZY Scalar operator-() const {
    TORCH_CHECK(!isBoolean(), "torch boolean negative, the `-` operator, is not supported.");
    if (isComplex())
      return complex<double>(-__value.real,
                             -__cubinet::same_bits<double, long long>(__value.count));
    return isFloatingPoint() ? Scalar(-__value.real) : Scalar(-__value.integer);
  }

  __cubinet::Value __value;

 private:
  bool is_huge() const { return __value.kind == Kind::unsigned_integer && __value.integer < 0; }
};

template <class Given, std::enable_if_t<std::is_same_v<Given, Scalar>, int> = 0>
std::ostream& operator<<(std::ostream& stream, const Given& number) {
  if (number.isComplex()) {
    const auto parts = number.toComplexDouble();
    return stream << '(' << parts.real() << ',' << parts.imag() << ')';
  }
  if (number.isFloatingPoint()) return stream << number.toDouble();
  if (number.isBoolean()) return stream << (number.toBool() ? "true" : "false");
  return stream << number.toLong();
}

}  // namespace c10

template <class Type>
struct __cubinet::Convert<
    Type, std::enable_if_t<std::__is_among<Type, c10::Scalar, c10::Half, c10::BFloat16> ||
                           __cubinet::is_torch_complex<Type>>> {
  using Letters = Code<'S'>;
  static Type from(Value& given) {
    c10::Scalar scalar;
    scalar.__value = given;
    if constexpr (std::is_same_v<Type, c10::Scalar>)
      return scalar;
    else
      return scalar.to<Type>();
  }
  static Value value(const c10::Scalar& given) { return given.__value; }
};

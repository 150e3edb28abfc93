// Element types.
#pragma once

#include <cubinet/std/complex_arithmetic.h>
#include <cubinet/torch/checks.h>
#include <cubinet/torch/half.h>

#ifndef __CUBINET_NATIVE
namespace std {
template <class Real>
struct complex;
}
#endif

namespace c10 {

template <class Real>
struct alignas(2 * sizeof(Real)) complex {
  __CUBINET_COMPLEX_MEMBERS
  template <class Standard, std::enable_if_t<std::is_same_v<Standard, std::complex<Real>>, int> = 0>
  constexpr explicit complex(const Standard& other) : complex(other.real(), other.imag()) {}
  template <class Other>
  constexpr explicit operator std::complex<Other>() const {
    return {Other(real_), Other(imag_)};
  }
  constexpr explicit operator bool() const { return real_ != Real(0) || imag_ != Real(0); }
  constexpr complex& operator/=(const complex& other) {
    return *this = __cubinet::scaled_quotient(*this, other);
  }
};

// float8.h has their arithmetic.
#define __CUBINET_FLOAT8(Name)                              \
  struct Name {                                             \
    struct from_bits_t {};                                  \
    static constexpr from_bits_t from_bits() { return {}; } \
    Name() = default;                                       \
    constexpr Name(uint8_t bits, from_bits_t) : x(bits) {}  \
    inline Name(float);                                     \
    inline operator float() const;                          \
    uint8_t x;                                              \
  };
__CUBINET_FLOAT8(Float8_e5m2)
__CUBINET_FLOAT8(Float8_e4m3fn)

// A C++ type, its name, and torch's number for it.
#define __CUBINET_SCALAR_TYPES(each)                                                             \
  each(uint8_t, Byte, 0) each(int8_t, Char, 1) each(int16_t, Short, 2) each(int, Int, 3)         \
      each(int64_t, Long, 4) each(c10::Half, Half, 5) each(float, Float, 6)                      \
          each(double, Double, 7) each(c10::complex<c10::Half>, ComplexHalf, 8)                  \
              each(c10::complex<float>, ComplexFloat, 9)                                         \
                  each(c10::complex<double>, ComplexDouble, 10) each(bool, Bool, 11)             \
                      each(c10::BFloat16, BFloat16, 15) each(c10::Float8_e5m2, Float8_e5m2, 23)  \
                          each(c10::Float8_e4m3fn, Float8_e4m3fn, 24) each(uint16_t, UInt16, 27) \
                              each(uint32_t, UInt32, 28) each(uint64_t, UInt64, 29)

#define __CUBINET_ENUMERATOR(Type, name, number) name = number,
enum class ScalarType : int8_t {
  __CUBINET_SCALAR_TYPES(__CUBINET_ENUMERATOR) QInt8 = 12,
  QUInt8,
  QInt32,
  QUInt4x2 = 16,
  QUInt2x4,
  Float8_e5m2fnuz = 25,
  Float8_e4m3fnuz,
  Float8_e8m0fnu = 44,
  Float4_e2m1fn_x2,
  Undefined = cubinet_abi::undefined_dtype
};

template <class Type>
struct CppTypeToScalarType;
template <>
struct CppTypeToScalarType<std::conditional_t<sizeof(long) == 8, long long, long>>
    : std::integral_constant<ScalarType, sizeof(long) == 8 ? ScalarType::Long : ScalarType::Int> {};
namespace impl {
template <ScalarType>
struct ScalarTypeToCPPType;
template <ScalarType type>
using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<type>::type;
}  // namespace impl

#define __CUBINET_TRAITS(Type, name, number)                                                  \
  __CUBINET_CONSTANT ScalarType k##name = ScalarType::name;                                   \
  template <>                                                                                 \
  struct CppTypeToScalarType<Type> : std::integral_constant<ScalarType, ScalarType::name> {}; \
  template <>                                                                                 \
  struct impl::ScalarTypeToCPPType<ScalarType::name> : __cubinet::Itself<Type> {};
__CUBINET_SCALAR_TYPES(__CUBINET_TRAITS)

#define __CUBINET_NAME_CASE(Type, name, number) \
  case ScalarType::name: return #name;
inline __noinline__ const char* toString(ScalarType type) {
  switch (type) {
    __CUBINET_SCALAR_TYPES(__CUBINET_NAME_CASE)
    default: break;
  }
  constexpr const char* from_12[] = {"QInt8",
                                     "QUInt8",
                                     "QInt32",
                                     "",
                                     "QUInt4x2",
                                     "QUInt2x4",
                                     "Bits1x8",
                                     "Bits2x4",
                                     "Bits4x2",
                                     "Bits8",
                                     "Bits16",
                                     "",
                                     "",
                                     "Float8_e5m2fnuz",
                                     "Float8_e4m3fnuz",
                                     "",
                                     "",
                                     "",
                                     "UInt1",
                                     "UInt2",
                                     "UInt3",
                                     "UInt4",
                                     "UInt5",
                                     "UInt6",
                                     "UInt7",
                                     "Int1",
                                     "Int2",
                                     "Int3",
                                     "Int4",
                                     "Int5",
                                     "Int6",
                                     "Int7",
                                     "Float8_e8m0fnu",
                                     "Float4_e2m1fn_x2"};
  if (type == ScalarType::Undefined) return "Undefined";
  return int(type) >= 12 && type <= ScalarType::Float4_e2m1fn_x2 ? from_12[int(type) - 12]
                                                                 : "UNKNOWN_SCALAR";
}
inline std::ostream& operator<<(std::ostream& stream, ScalarType type) {
  return stream << toString(type);
}

#define __CUBINET_SIZE_CASE(Type, name, number) \
  case ScalarType::name: return sizeof(Type);
inline __noinline__ size_t elementSize(ScalarType type) {
  switch (type) {
    __CUBINET_SCALAR_TYPES(__CUBINET_SIZE_CASE)
    default: return __cubinet::request<size_t>(__cubinet::calls::element_size(), int(type));
  }
}

constexpr bool isReducedFloatingType(ScalarType type) {
  return type == kHalf || type == kBFloat16 || (int(type) >= 23 && int(type) <= 26) ||
         int(type) == 44 || int(type) == 45;
}
constexpr bool isFloatingType(ScalarType type) {
  return type == kFloat || type == kDouble || isReducedFloatingType(type);
}
constexpr bool isComplexType(ScalarType type) {
  return type >= kComplexHalf && type <= kComplexDouble;
}
constexpr bool isQIntType(ScalarType type) {
  return int(type) >= 12 && int(type) <= 17 && type != kBFloat16;
}
constexpr bool isIntegralType(ScalarType type, bool with_bool = false) {
  return type <= kLong || (type >= kUInt16 && type <= kUInt64) || (with_bool && type == kBool);
}

}  // namespace c10

namespace caffe2 {
/// What `Tensor::dtype()` gives.
struct TypeMeta {
  template <class Type>
  static TypeMeta Make() {
    return {c10::CppTypeToScalarType<Type>::value};
  }
  TypeMeta& operator=(c10::ScalarType other) {
    type = other;
    return *this;
  }
  c10::ScalarType toScalarType() const { return type; }
  size_t itemsize() const { return c10::elementSize(type); }
  /// The element's name in C++.
  __CUBINET_LAZY std::string_view name() const {
    constexpr const char* names[] = {"unsigned char",
                                     "signed char",
                                     "short int",
                                     "int",
                                     "long int",
                                     "c10::Half",
                                     "float",
                                     "double",
                                     "c10::complex<c10::Half>",
                                     "c10::complex<float>",
                                     "c10::complex<double>",
                                     "bool"};
    return type <= c10::kBool       ? names[int(type)]
           : type == c10::kBFloat16 ? "c10::BFloat16"
                                    : c10::toString(type);
  }
  operator c10::ScalarType() const { return type; }
  friend std::ostream& operator<<(std::ostream& stream, TypeMeta meta) {
    return stream << meta.name();
  }
  c10::ScalarType type;
};
}  // namespace caffe2

namespace c10 {
inline ScalarType typeMetaToScalarType(caffe2::TypeMeta meta) { return meta; }
inline caffe2::TypeMeta scalarTypeToTypeMeta(ScalarType type) { return {type}; }
}  // namespace c10

namespace at {
template <class Type>
using opmath_type = std::conditional_t<
    std::__is_among<Type, Half, BFloat16, Float8_e5m2, Float8_e4m3fn>, float,
    std::conditional_t<std::is_same_v<Type, c10::complex<Half>>, c10::complex<float>, Type>>;
template <class Type, bool is_cuda>
using acc_type = std::conditional_t<
    std::is_integral_v<Type> && !std::is_same_v<Type, bool>, int64_t,
    std::conditional_t<!is_cuda && std::is_same_v<Type, float>, double,
                       std::conditional_t<!is_cuda && std::is_same_v<Type, c10::complex<float>>,
                                          c10::complex<double>, opmath_type<Type>>>>;
}  // namespace at

namespace torch {
using Dtype = ScalarType;
__CUBINET_CONSTANT ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt,
                              kInt64 = kLong;
__CUBINET_CONSTANT ScalarType kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble;
__CUBINET_CONSTANT ScalarType kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong;
__CUBINET_CONSTANT ScalarType kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;
}  // namespace torch

namespace __cubinet {
__CUBINET_ELEMENT(c10::Float8_e5m2, float8_e5m2, false)
__CUBINET_ELEMENT(c10::Float8_e4m3fn, float8_e4m3, false)

template <class Type>
struct Convert<Type, std::enable_if_t<std::__is_among<Type, c10::ScalarType, caffe2::TypeMeta>>> {
  using Letters = Code<'d'>;
  static Type from(Value& given) { return {c10::ScalarType(given.integer)}; }
  static Value value(c10::ScalarType given) { return make_value(Kind::dtype, int(given)); }
};
}  // namespace __cubinet

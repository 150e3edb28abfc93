// Paddle's dtypes, its checks and its dispatch macros.
#pragma once

#include <cubinet/torch/checks.h>
#include <cubinet/torch/half.h>

// Python sees these as `OSError`, as it does with Paddle's build.
#define PD_THROW(...) ::__cubinet::fail("OSError", "An error occurred.", ##__VA_ARGS__)
#define PD_CHECK(...)                       \
  do {                                      \
    __CUBINET_CHECK("OSError", __VA_ARGS__) \
  } while (false)
#define PD_LIKELY(condition) (condition)
#define PD_UNLIKELY(condition) (condition)

namespace phi {
namespace dtype {
using float16 = c10::Half;
using bfloat16 = c10::BFloat16;

template <class Part>
struct alignas(2 * sizeof(Part)) complex {
  using value_type = Part;
  complex() = default;
  constexpr complex(Part real, Part imag = 0) : real(real), imag(imag) {}

  friend complex operator-(complex z) { return {-z.real, -z.imag}; }
  friend complex operator+(complex a, complex b) { return {a.real + b.real, a.imag + b.imag}; }
  friend complex operator-(complex a, complex b) { return a + -b; }
  friend complex operator*(complex a, complex b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
  /// Smith's way, in which no square overflows.
  friend complex operator/(complex a, complex b) {
    if (fabs(b.real) < fabs(b.imag)) {
      a = {a.imag, -a.real};
      b = {b.imag, -b.real};
    }
    const Part ratio = b.imag / b.real, scale = b.real + b.imag * ratio;
    return {(a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale};
  }
  friend complex& operator+=(complex& a, complex b) { return a = a + b; }
  friend complex& operator-=(complex& a, complex b) { return a = a - b; }
  friend complex& operator*=(complex& a, complex b) { return a = a * b; }
  friend complex& operator/=(complex& a, complex b) { return a = a / b; }
  friend bool operator==(complex a, complex b) { return a.real == b.real && a.imag == b.imag; }
  friend bool operator!=(complex a, complex b) { return !(a == b); }

  Part real, imag;
};
}  // namespace dtype
using dtype::float16, dtype::bfloat16;
using complex64 = dtype::complex<float>;
using complex128 = dtype::complex<double>;

// clang-format off
enum class DataType {
  UNDEFINED, BOOL, UINT8, INT8, UINT16, INT16, UINT32, INT32, UINT64, INT64, FLOAT32, FLOAT64,
  COMPLEX64, COMPLEX128, PSTRING, FLOAT16, BFLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2
};
// clang-format on

inline size_t SizeOf(DataType type) {
  return "\0\1\1\1\2\2\4\4\10\10\4\10\10\20\60\2\2\1\1"[int(type)];
}

__CUBINET_LAZY std::string DataTypeToString(DataType type) {
  return __cubinet::request<std::string>(__cubinet::calls::name_dtype(), int(type));
}
template <class Stream, class = std::enable_if_t<std::is_base_of_v<std::ostream, Stream>>>
Stream& operator<<(Stream& stream, DataType type) {
  stream << DataTypeToString(type);
  return stream;
}

template <class Type>
struct CppTypeToDataType;
template <DataType>
struct DataTypeToCppType;
#define __CUBINET_PADDLE_TYPE(NAME, Cpp)                        \
  template <>                                                   \
  struct CppTypeToDataType<Cpp> {                               \
    static constexpr DataType Type() { return DataType::NAME; } \
  };                                                            \
  template <>                                                   \
  struct DataTypeToCppType<DataType::NAME> {                    \
    using type = Cpp;                                           \
  };
__CUBINET_PADDLE_TYPE(BOOL, bool)
__CUBINET_PADDLE_TYPE(UINT8, uint8_t)
__CUBINET_PADDLE_TYPE(INT8, int8_t)
__CUBINET_PADDLE_TYPE(UINT16, uint16_t)
__CUBINET_PADDLE_TYPE(INT16, int16_t)
__CUBINET_PADDLE_TYPE(UINT32, uint32_t)
__CUBINET_PADDLE_TYPE(INT32, int32_t)
__CUBINET_PADDLE_TYPE(UINT64, uint64_t)
__CUBINET_PADDLE_TYPE(INT64, int64_t)
__CUBINET_PADDLE_TYPE(FLOAT32, float)
__CUBINET_PADDLE_TYPE(FLOAT64, double)
__CUBINET_PADDLE_TYPE(COMPLEX64, complex64)
__CUBINET_PADDLE_TYPE(COMPLEX128, complex128)
__CUBINET_PADDLE_TYPE(FLOAT16, float16)
__CUBINET_PADDLE_TYPE(BFLOAT16, bfloat16)
}  // namespace phi

namespace paddle {
using phi::DataType, phi::SizeOf, phi::float16, phi::bfloat16, phi::complex64, phi::complex128;
}

template <>
struct __cubinet::Convert<phi::DataType> {
  static Value value(phi::DataType given) { return make_value(Kind::dtype, int(given)); }
};

#define __CUBINET_PD_CASE(TYPE, ...)                              \
  if (__dtype == TYPE) {                                          \
    using data_t = typename ::phi::DataTypeToCppType<TYPE>::type; \
    __VA_ARGS__();                                                \
    return;                                                       \
  }
#define __CUBINET_PD_TWO(A, B, ...)                  \
  __CUBINET_PD_CASE(::phi::DataType::A, __VA_ARGS__) \
  __CUBINET_PD_CASE(::phi::DataType::B, __VA_ARGS__)
#define __CUBINET_PD_REALS(...) __CUBINET_PD_TWO(FLOAT32, FLOAT64, __VA_ARGS__)
#define __CUBINET_PD_PAIRS(...) __CUBINET_PD_TWO(COMPLEX64, COMPLEX128, __VA_ARGS__)
#define __CUBINET_PD_INTEGERS(...)            \
  __CUBINET_PD_TWO(INT32, INT64, __VA_ARGS__) \
  __CUBINET_PD_TWO(INT8, UINT8, __VA_ARGS__) __CUBINET_PD_CASE(::phi::DataType::INT16, __VA_ARGS__)
#define __CUBINET_PD_DISPATCH(TYPE, NAME, ...)                                       \
  [&] {                                                                              \
    const ::phi::DataType __dtype = TYPE;                                            \
    __VA_ARGS__                                                                      \
    PD_THROW("function " #NAME " is not implemented for data type `", __dtype, "`"); \
  }()

#define PD_DISPATCH_FLOATING_TYPES(TYPE, NAME, ...) \
  __CUBINET_PD_DISPATCH(TYPE, NAME, __CUBINET_PD_REALS(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_HALF_TYPES(TYPE, NAME, ...) \
  __CUBINET_PD_DISPATCH(TYPE, NAME,                          \
                        __CUBINET_PD_REALS(__VA_ARGS__)      \
                            __CUBINET_PD_CASE(::phi::DataType::FLOAT16, __VA_ARGS__))
#define PD_DISPATCH_INTEGRAL_TYPES(TYPE, NAME, ...) \
  __CUBINET_PD_DISPATCH(TYPE, NAME, __CUBINET_PD_INTEGERS(__VA_ARGS__))
#define PD_DISPATCH_COMPLEX_TYPES(TYPE, NAME, ...) \
  __CUBINET_PD_DISPATCH(TYPE, NAME, __CUBINET_PD_PAIRS(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_INTEGRAL_TYPES(TYPE, NAME, ...) \
  __CUBINET_PD_DISPATCH(TYPE, NAME,                              \
                        __CUBINET_PD_REALS(__VA_ARGS__) __CUBINET_PD_INTEGERS(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_COMPLEX_TYPES(TYPE, NAME, ...) \
  __CUBINET_PD_DISPATCH(TYPE, NAME, __CUBINET_PD_REALS(__VA_ARGS__) __CUBINET_PD_PAIRS(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_COMPLEX_AND_1_TYPE(A, TYPE, NAME, ...)                 \
  __CUBINET_PD_DISPATCH(TYPE, NAME,                                                     \
                        __CUBINET_PD_REALS(__VA_ARGS__) __CUBINET_PD_PAIRS(__VA_ARGS__) \
                            __CUBINET_PD_CASE(A, __VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_COMPLEX_AND_2_TYPES(A, B, TYPE, NAME, ...)             \
  __CUBINET_PD_DISPATCH(TYPE, NAME,                                                     \
                        __CUBINET_PD_REALS(__VA_ARGS__) __CUBINET_PD_PAIRS(__VA_ARGS__) \
                            __CUBINET_PD_CASE(A, __VA_ARGS__) __CUBINET_PD_CASE(B, __VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_INTEGRAL_AND_COMPLEX_TYPES(TYPE, NAME, ...)               \
  __CUBINET_PD_DISPATCH(TYPE, NAME,                                                        \
                        __CUBINET_PD_REALS(__VA_ARGS__) __CUBINET_PD_INTEGERS(__VA_ARGS__) \
                            __CUBINET_PD_PAIRS(__VA_ARGS__))

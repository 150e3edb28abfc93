// Describes a kernel's parameters in the lowered name of `probe`, which compile/probes.cpp reads.
#pragma once

#include <cubinet/std/basic_traits.h>
#include <cubinet/dtype.hpp>

struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
struct __nv_fp8x2_e4m3;
struct __nv_fp8x2_e5m2;
struct __nv_fp8x4_e4m3;
struct __nv_fp8x4_e5m2;

namespace __cubinet {

using cubinet::DType;

template <DType element, bool scalar>
struct ElementOf {
  static __CUBINET_CONSTANT DType dtype = element;
  static __CUBINET_CONSTANT bool is_scalar = scalar;
};

/// The element type of a class, and whether the class is one such element.
template <class Type>
struct Element : ElementOf<DType::any, false> {};

#define __CUBINET_ELEMENT(Class, element, scalar) \
  template <>                                     \
  struct Element<Class> : ElementOf<DType::element, scalar> {};
#define __CUBINET_VECTORS(stem, element)     \
  __CUBINET_ELEMENT(stem##1, element, false) \
  __CUBINET_ELEMENT(stem##2, element, false) \
  __CUBINET_ELEMENT(stem##3, element, false) \
  __CUBINET_ELEMENT(stem##4, element, false)

__CUBINET_ELEMENT(__half, float16, true)
__CUBINET_ELEMENT(__half2, float16, false)
__CUBINET_ELEMENT(__nv_bfloat16, bfloat16, true)
__CUBINET_ELEMENT(__nv_bfloat162, bfloat16, false)
__CUBINET_ELEMENT(__nv_fp8_e4m3, float8_e4m3, false)
__CUBINET_ELEMENT(__nv_fp8x2_e4m3, float8_e4m3, false)
__CUBINET_ELEMENT(__nv_fp8x4_e4m3, float8_e4m3, false)
__CUBINET_ELEMENT(__nv_fp8_e5m2, float8_e5m2, false)
__CUBINET_ELEMENT(__nv_fp8x2_e5m2, float8_e5m2, false)
__CUBINET_ELEMENT(__nv_fp8x4_e5m2, float8_e5m2, false)
__CUBINET_VECTORS(char, int8)
__CUBINET_VECTORS(uchar, uint8)
__CUBINET_VECTORS(short, int16)
__CUBINET_VECTORS(ushort, uint16)
__CUBINET_VECTORS(int, int32)
__CUBINET_VECTORS(uint, uint32)
#ifdef __LP64__
__CUBINET_VECTORS(long, int64)
__CUBINET_VECTORS(ulong, uint64)
#else
__CUBINET_VECTORS(long, int32)
__CUBINET_VECTORS(ulong, uint32)
#endif
__CUBINET_VECTORS(longlong, int64)
__CUBINET_VECTORS(ulonglong, uint64)
__CUBINET_VECTORS(float, float32)
__CUBINET_VECTORS(double, float64)

template <class Type, class = void>
__CUBINET_CONSTANT bool is_complex = false;
template <class Type>
__CUBINET_CONSTANT bool is_complex<Type, decltype(void(std::declval<const Type&>().imag()))> =
    sizeof(Type) == 8 || sizeof(Type) == 16;

template <class Type, class = void>
__CUBINET_CONSTANT unsigned alignment_of = 1;  // of `void`, a function or an incomplete class
template <class Type>
__CUBINET_CONSTANT unsigned
    alignment_of<Type, std::enable_if_t<!std::is_void_v<Type> && !std::is_function_v<Type>,
                                        decltype(void(sizeof(Type)))>> = alignof(Type);

template <class Type>
constexpr DType dtype_of() {
  if constexpr (std::is_enum_v<Type>) {
    return dtype_of<std::underlying_type_t<Type>>();
  } else if constexpr (std::is_same_v<Type, bool>) {
    return DType::boolean;
  } else if constexpr (std::is_arithmetic_v<Type>) {
    const unsigned code = std::is_floating_point_v<Type> ? 2 : std::is_unsigned_v<Type> ? 1 : 0;
    return sizeof(Type) > 8 ? DType::any : DType(code << 8 | sizeof(Type) * 8);
  } else if constexpr (std::is_pointer_v<Type>) {
    return DType::int64;  // a table of addresses, as `data_ptr()` gives them
  } else if constexpr (alignment_of<Type> == 1) {
    return Element<Type>::dtype;
  } else if constexpr (is_complex<Type>) {
    return sizeof(Type) == 8 ? DType::complex64 : DType::complex128;
  } else {
    return Element<Type>::dtype;
  }
}

/// Bits 0 to 15 are the dtype, 16 and 17 the kind, 18 is constness, and the rest is alignment.
template <class Parameter>
constexpr unsigned code_of() {
  using Type = std::remove_cv_t<Parameter>;
  if constexpr (std::is_pointer_v<Type> || std::is_reference_v<Type>) {
    using Target = std::remove_all_extents_t<std::conditional_t<
        std::is_pointer_v<Type>, std::remove_pointer_t<Type>, std::remove_reference_t<Type>>>;
    using Bare = std::remove_cv_t<Target>;
    const bool is_raw = std::is_same_v<Bare, char> || std::is_same_v<Bare, std::byte>;
    return unsigned(is_raw ? DType::any : dtype_of<Bare>()) |
           unsigned(std::is_const_v<Target>) << 18 | alignment_of<Bare> << 19;
  } else {
    const bool is_number =
        std::is_arithmetic_v<Type> || std::is_enum_v<Type> || Element<Type>::is_scalar;
    return is_number && sizeof(Type) <= 8 ? unsigned(dtype_of<Type>()) | 1 << 16 | 1 << 19
                                          : 2 << 16 | 1 << 19;
  }
}

template <unsigned... codes>
struct Codes {};

template <class Result, class... Parameters>
Codes<code_of<Parameters>()...> describe(Result (*)(Parameters...));
Codes<> describe(...);  // not a function: NVRTC reports that of the name itself

template <class Function>
using codes_of = decltype(describe(std::declval<Function*>()));

template <class Description, class Function>
__global__ void probe() {}

}  // namespace __cubinet

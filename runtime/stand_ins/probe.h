// Describes a kernel's parameters in the lowered name of `probe`, which kernels/probes.cpp reads.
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
__CUBINET_ELEMENT(dim3, uint32, false)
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
    sizeof(Type) == 4 || sizeof(Type) == 8 || sizeof(Type) == 16;

template <class Type, class = void>
__CUBINET_CONSTANT unsigned alignment_of = 1;  // of `void`, a function or an incomplete class
template <class Type>
__CUBINET_CONSTANT unsigned
    alignment_of<Type, std::enable_if_t<!std::is_void_v<Type> && !std::is_function_v<Type>,
                                        decltype(void(sizeof(Type)))>> = alignof(Type);

template <class Type>
struct Unrestricted {
  using type = Type;
};
template <class Target>
struct Unrestricted<Target* __restrict__> {
  using type = Target*;
};
template <class Type>
using Bare = typename Unrestricted<std::remove_cv_t<Type>>::type;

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
    return DType(5 << 8 | sizeof(Type) * 8);
  } else {
    return Element<Type>::dtype;
  }
}

/// From the lowest bit up: the dtype (16 bits), the kind (2), constness (1), the logarithm of the
/// alignment (4), the form (2), how many members' codes follow (6), and a member's size (16) and
/// offset (16).
using Word = unsigned long long;
enum : Word {
  scalar_code = 1 << 16,
  structure_code = 2 << 16,
  array_code = structure_code | 1 << 23,
  view_code = structure_code | 2 << 23,
  one_member = 1 << 25
};
constexpr Word place_code(Word size, Word offset) { return size << 31 | offset << 47; }
constexpr Word alignment_code(unsigned bytes) {
  return bytes > 1 && bytes < 65536 ? (1 << 19) + alignment_code(bytes / 2) : 0;
}

template <Word... codes>
struct Codes {
  template <Word... more>
  Codes<codes..., more...> operator+(Codes<more...>) const {
    return {};
  }
};

/// The codes of a class. See view.h and probe_members.h.
template <class Type, class = void>
struct Structure {
  template <Word place>
  using codes = Codes<structure_code | place>;
};

template <class Given, Word place>
auto codes_for() {
  using Type = Bare<Given>;
  if constexpr (std::is_pointer_v<Type> || std::is_reference_v<Type>) {
    using Target = std::remove_all_extents_t<std::conditional_t<
        std::is_pointer_v<Type>, std::remove_pointer_t<Type>, std::remove_reference_t<Type>>>;
    using Item = Bare<Target>;
    constexpr bool is_raw = std::is_same_v<Item, char> || std::is_same_v<Item, std::byte>;
    constexpr Word code = Word(is_raw ? DType::any : dtype_of<Item>()) |
                          Word(std::is_const_v<Target>) << 18 | alignment_code(alignment_of<Item>) |
                          place;
    if constexpr (std::is_pointer_v<Item>) {
      return Codes<code | one_member>() + codes_for<Item, place_code(8, 0)>();
    } else {
      return Codes<code>();
    }
  } else if constexpr (!std::is_same_v<Type, std::remove_all_extents_t<Type>>) {
    using Item = std::remove_reference_t<decltype(std::declval<Type&>()[0])>;
    return Codes<array_code | one_member | place>() +
           codes_for<Item, place_code(sizeof(Item), 0)>();
  } else if constexpr (sizeof(Type) <= 8 && (std::is_arithmetic_v<Type> || std::is_enum_v<Type> ||
                                             Element<Type>::is_scalar)) {
    return Codes<Word(dtype_of<Type>()) | scalar_code | place>();
  } else {
    // A vector type is an array of its element, and a complex number is one of two reals.
    constexpr Word whole = Word(dtype_of<Type>());
    constexpr Word item = whole >> 8 == 5 ? 2 << 8 | (whole & 255) / 2 : whole;
    if constexpr (item != 0 && item >> 8 <= 4) {
      return Codes<array_code | one_member | place,
                   item | scalar_code | place_code((item & 255) / 8, 0)>();
    } else {
      return typename Structure<Type>::template codes<place>();
    }
  }
}

/// Of a class that holds just a pointer, and then the sizes and the strides.
template <class Item, Word rank, class Index>
struct ViewStructure {
  template <Word place>
  using codes =
      decltype(Codes<view_code | 3 * one_member | place>() +
               codes_for<Item*, place_code(sizeof(Item), 0)>() +
               codes_for<Index[rank], place_code(sizeof(Index[rank]), 8)>() +
               codes_for<Index[rank], place_code(sizeof(Index[rank]), 8 + sizeof(Index[rank]))>());
};

template <class Result, class... Parameters>
auto describe(Result (*)(Parameters...)) {
  return (Codes<>() + ... + codes_for<Parameters, 0>());
}
Codes<> describe(...);  // not a function: NVRTC reports that of the name itself

template <class Function>
using codes_of = decltype(describe(std::declval<Function*>()));

/// It is never defined, so it leaves nothing in the PTX or the cubin.
template <class Description, class Function>
__global__ void probe();

}  // namespace __cubinet

// c10::Half and c10::BFloat16. Arithmetic goes through float, and an integer operand is first
// rounded to the small type, as in torch.
#pragma once

#include <cubinet/probe.h>
#include <cubinet/std/limits.h>
#if !defined(__CUBINET_HOST_FILE) && !defined(__CUBINET_NATIVE)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#define __CUBINET_SMALL_FLOAT(Small, Native, from_float, to_float)     \
  struct alignas(2) Small {                                            \
    struct from_bits_t {};                                             \
    static constexpr from_bits_t from_bits() { return {}; }            \
    Small() = default;                                                 \
    constexpr Small(unsigned short bits, from_bits_t) : x(bits) {}     \
    Small(float value) : x(from_float(value)) {}                       \
    operator float() const { return to_float(x); }                     \
    __CUBINET_NATIVE_CONVERSIONS(Small, Native)                        \
    unsigned short x;                                                  \
  };                                                                   \
  inline Small operator-(const Small& value) { return -float(value); } \
  __CUBINET_SMALL_OPERATOR(Small, +)                                   \
  __CUBINET_SMALL_OPERATOR(Small, -)                                   \
  __CUBINET_SMALL_OPERATOR(Small, *)                                   \
  __CUBINET_SMALL_OPERATOR(Small, /)

#ifdef __CUBINET_HOST_FILE
#define __CUBINET_NATIVE_CONVERSIONS(Small, Native)
#elif defined(__CUBINET_NATIVE)
// CUDA's types are not complete yet. sysroot/native/cuda_halves.h has the rest.
#define __CUBINET_NATIVE_CONVERSIONS(Small, Native)                                 \
  Small(const Native& value) : x(reinterpret_cast<const unsigned short&>(value)) {} \
  __CUBINET_EXPLICIT_##Small inline operator Native() const;
#else
#define __CUBINET_NATIVE_CONVERSIONS(Small, Native)                                 \
  Small(const Native& value) : x(reinterpret_cast<const unsigned short&>(value)) {} \
  __CUBINET_EXPLICIT_##Small operator Native() const { return reinterpret_cast<const Native&>(x); }
#endif
#define __CUBINET_EXPLICIT_Half
#define __CUBINET_EXPLICIT_BFloat16 explicit

#define __CUBINET_SMALL_OPERATOR(Small, op)                          \
  inline Small operator op(const Small& left, const Small& right) {  \
    return float(left) op float(right);                              \
  }                                                                  \
  inline Small& operator op## = (Small & left, const Small& right) { \
    return left = left op right;                                     \
  }                                                                  \
  inline float& operator op## = (float& left, const Small& right) {  \
    return left op## = float(right);                                 \
  }                                                                  \
  __CUBINET_MIXED_OPERATOR(Small, op, float, float)                  \
  __CUBINET_MIXED_OPERATOR(Small, op, double, double)                \
  __CUBINET_MIXED_OPERATOR(Small, op, int, Small)                    \
  __CUBINET_MIXED_OPERATOR(Small, op, int64_t, Small)

#define __CUBINET_MIXED_OPERATOR(Small, op, Other, Result)                                     \
  inline Result operator op(Small left, Other right) { return Result(left) op Result(right); } \
  inline Result operator op(Other left, Small right) { return Result(left) op Result(right); }

namespace __cubinet {

#if defined(__CUBINET_NATIVE) && !defined(__CUDA_ARCH__)
inline unsigned short half_from_float(float value) {
  const unsigned sign = same_bits<unsigned>(value) >> 16 & 0x8000;
  const unsigned size = same_bits<unsigned>(value) & 0x7fffffff;
  if (size > 0x7f800000) return sign | 0x7e00;
  if (size >= 0x477ff000) return sign | 0x7c00;
  // Adding a half leaves a subnormal's last place as the sum's.
  if (size < 0x38800000)
    return sign | (same_bits<unsigned>(same_bits<float>(size) + 0.5f) - 0x3f000000);
  return sign | (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
}

inline float half_to_float(unsigned short bits) {
  const unsigned size = bits & 0x7fff;
  const unsigned wide = size < 0x400 ? same_bits<unsigned>(float(size) * 0x1p-24f)
                                     : (size << 13) + ((size < 0x7c00 ? 112u : 224u) << 23);
  return same_bits<float>(wide | (bits & 0x8000u) << 16);
}
#else
inline unsigned short half_from_float(float value) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}

inline float half_to_float(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

#endif

inline unsigned short bfloat_from_float(float value) {
#if __CUDA_ARCH__ >= 800
  unsigned short bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#else
  const unsigned bits = __cubinet::same_bits<unsigned, float>(value);
  return value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}

inline float bfloat_to_float(unsigned short bits) {
  return __cubinet::same_bits<float, unsigned>(unsigned(bits) << 16);
}

}  // namespace __cubinet

namespace c10 {
__CUBINET_SMALL_FLOAT(Half, __half, __cubinet::half_from_float, __cubinet::half_to_float)
__CUBINET_SMALL_FLOAT(BFloat16, __nv_bfloat16, __cubinet::bfloat_from_float,
                      __cubinet::bfloat_to_float)

#ifdef __CUBINET_NATIVE
inline Half __ldg(const Half* address) { return *address; }
inline BFloat16 __ldg(const BFloat16* address) { return *address; }
#else
inline Half __ldg(const Half* address) { return {::__ldg(&address->x), Half::from_bits()}; }
inline BFloat16 __ldg(const BFloat16* address) {
  return {::__ldg(&address->x), BFloat16::from_bits()};
}
#endif
}  // namespace c10

namespace at {
using namespace c10;
}
namespace torch {
using namespace at;
}

namespace __cubinet {
__CUBINET_ELEMENT(c10::Half, float16, true)
__CUBINET_ELEMENT(c10::BFloat16, bfloat16, true)
}  // namespace __cubinet

namespace std {
#define __CUBINET_BITS(bits) \
  {                          \
    bits, {}                 \
  }
__CUBINET_FLOAT_LIMITS(c10::Half, 11, __CUBINET_BITS(0x0400), __CUBINET_BITS(0x7bff),
                       __CUBINET_BITS(0xfbff), __CUBINET_BITS(0x1400), __CUBINET_BITS(1),
                       __CUBINET_BITS(0x7c00), __CUBINET_BITS(0x7e00))
__CUBINET_FLOAT_LIMITS(c10::BFloat16, 8, __CUBINET_BITS(0x0080), __CUBINET_BITS(0x7f7f),
                       __CUBINET_BITS(0xff7f), __CUBINET_BITS(0x3c00), __CUBINET_BITS(1),
                       __CUBINET_BITS(0x7f80), __CUBINET_BITS(0x7fc0))
}  // namespace std

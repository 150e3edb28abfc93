// What differs when a file is compiled for its host code.
#pragma once

// NVRTC would make these a GPU's counter, and loops over single bytes.
extern "C" clock_t cubinet_clock();
extern "C" void* cubinet_memset(void*, int, size_t);
inline void* cubinet_memcpy(void* to, const void* from, size_t bytes) {
  return memmove(to, from, bytes);
}
namespace std {
using ::cubinet_clock, ::cubinet_memcpy, ::cubinet_memset;
}
#define clock() cubinet_clock()
#define memset cubinet_memset
#define memcpy cubinet_memcpy

/// Memory for `count` objects, which `free` releases. Raises if there is none.
extern "C" void* cubinet_allocate(size_t count, size_t size, size_t alignment);

// A source may define these itself. It then fails, and is compiled again without them.
#ifndef __CUBINET_OWN_DEFINITIONS
// NVRTC's would return null.
inline void* operator new(size_t size) { return cubinet_allocate(1, size, 1); }
inline void* operator new[](size_t size) { return cubinet_allocate(1, size, 1); }

#ifdef __CUBINET_HOST_FILE
// Only CUDA has these, so a C++ file that calls one means `std`'s, which treats a NaN otherwise.
static inline float max(float left, float right) { return std::max(left, right); }
static inline float min(float left, float right) { return std::min(left, right); }
static inline double max(double left, double right) { return std::max(left, right); }
static inline double min(double left, double right) { return std::min(left, right); }
#endif

extern "C" double cubinet_sin(double), cubinet_cos(double);
extern "C" float cubinet_sinf(float), cubinet_cosf(float);
extern "C" inline void sincos(double angle, double* sine, double* cosine) {
  *sine = cubinet_sin(angle), *cosine = cubinet_cos(angle);
}
extern "C" inline void sincosf(float angle, float* sine, float* cosine) {
  *sine = cubinet_sinf(angle), *cosine = cubinet_cosf(angle);
}
#endif

#define __CUBINET_HOST_UNARY(name)                                                  \
  extern "C" double cubinet_##name(double);                                         \
  extern "C" float cubinet_##name##f(float);                                        \
  extern "C" inline double name(double value) { return cubinet_##name(value); }     \
  extern "C" inline float name##f(float value) { return cubinet_##name##f(value); } \
  inline float name(float value) { return cubinet_##name##f(value); }
#define __CUBINET_HOST_BINARY(name)                                                                \
  extern "C" double cubinet_##name(double, double);                                                \
  extern "C" float cubinet_##name##f(float, float);                                                \
  extern "C" inline double name(double left, double right) { return cubinet_##name(left, right); } \
  extern "C" inline float name##f(float left, float right) {                                       \
    return cubinet_##name##f(left, right);                                                         \
  }                                                                                                \
  inline float name(float left, float right) { return cubinet_##name##f(left, right); }
CUBINET_INEXACT_UNARY(__CUBINET_HOST_UNARY)
CUBINET_INEXACT_BINARY(__CUBINET_HOST_BINARY)
inline double pow(double base, int exponent) { return cubinet_pow(base, exponent); }
inline float pow(float base, int exponent) { return cubinet_pow(base, exponent); }
using std::fma;

namespace __cubinet {
/// What source/sequencing.cpp puts around the object of a call.
template <class Type>
__forceinline__ void hold(void*& slot, Type&& object) {
  slot = (void*)std::addressof(object);
}
template <class Type>
struct Category;
template <class Type>
Category<Type>* category_of(Type&&) {
  return nullptr;
}
template <class Type>
__forceinline__ Type&& held(void* slot, Category<Type>*) {
  return static_cast<Type&&>(*static_cast<std::remove_reference_t<Type>*>(slot));
}
}  // namespace __cubinet

/// What source/pow_calls.cpp makes of a call of `pow`.
template <class Base, class Exponent>
auto __cubinet_pow(Base base, Exponent exponent) {
  if constexpr (std::is_arithmetic_v<Base> && std::is_arithmetic_v<Exponent>)
    return std::pow(base, exponent);
  else
    return pow(base, exponent);
}

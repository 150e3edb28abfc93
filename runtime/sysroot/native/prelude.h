// Comes before every source, and after any precompiled header.
#pragma once

// What rewrite/rewrite.cpp puts in place of a macro include.
#define __CUBINET_INCLUDE(place, ...) <@place@__VA_ARGS__>

// The user's files see these in place of the same names in capitals. The system's headers must go
// on seeing Clang.
#ifdef _WIN32
#define _msc_ver 1939
#define _msvc_lang __cplusplus
#include <cubinet/native/glibc_names.h>
#else
#define __gnuc__ 12
#define __gnug__ 12
#define __gnuc_minor__ 2
#include <stdc-predef.h>
#endif

// g++ has these, and Clang does not.
#define __FLOAT_WORD_ORDER__ __BYTE_ORDER__
#define __LONG_LONG_WIDTH__ 64
#define __SCHAR_WIDTH__ 8
#define __GNUC_STDC_INLINE__ 1

// Clang cannot clone a template for each processor. Every such function has a version for all.
#define target_clones(...)

// The last field of CUDA 13's `cudaDeviceProp` is followed by three that it removed, and that older
// sources use. See host/device_properties.cpp.
#ifndef __CUBINET_INSTALLED_HEADERS  // libtorch's own would lack them
#pragma push_macro("hostNumaMultinodeIpcSupported")
#define hostNumaMultinodeIpcSupported                    \
  hostNumaMultinodeIpcSupported, clockRate, computeMode, \
      memoryClockRate _Pragma("pop_macro(\"hostNumaMultinodeIpcSupported\")")
#endif

#ifdef __cplusplus
// Clang takes no initialiser for a variable-length array. See extension/clang_repairs.hpp.
template <class Item>
struct __cubinet_array {
  decltype(nullptr) start_with() {
    if constexpr (__is_trivially_constructible(Item)) __builtin_memset((void*)items, 0, bytes);
    return nullptr;
  }
  template <__SIZE_TYPE__ count>
  decltype(nullptr) start_with(const Item (&given)[count]) {
    start_with();
    if constexpr (__is_trivially_copyable(Item)) {
      __builtin_memcpy((void*)items, given, sizeof given < bytes ? sizeof given : bytes);
    } else {
      for (__SIZE_TYPE__ at = 0; at < count; ++at) items[at] = given[at];
    }
    return nullptr;
  }

  Item* items;
  __SIZE_TYPE__ bytes;
};
template <class Item>
__cubinet_array(Item*, __SIZE_TYPE__) -> __cubinet_array<Item>;
#endif

// Comes before every source, as cuda_runtime.h does under nvcc.
//
// A user's macros are in force when most stand-in headers are read, so no name in them is a single
// capital or all in capitals.
#pragma once

// A macro redefined, text after a macro include, and the many warnings that arise only because
// host code is read as device code.
#pragma nv_diag_suppress 14, 47, 177, 20012, 20208
// g++ and nvcc allow narrowing in braces, as in `zeros({count, items.size()})`.
#pragma nv_diag_suppress 2361, 2362, 2464

// Every function is a device function. Those that no kernel calls are then dropped.
#undef __host__
#undef __device__
#define __host__
#define __device__

// Names in anonymous namespaces are derived from the first external function, so all passes agree.
void __cubinet_first_function() {}

// What rewrite/rewrite.cpp puts in place of a macro include.
#define __CUBINET_INCLUDE(place, ...) <@place@__VA_ARGS__>

// What rewrite/compound_literals.cpp puts in place of the brackets around a type.
template <class Type>
using __cubinet_literal = Type;

#define __CUBINET_TEXT(...) #__VA_ARGS__

// What rewrite/small_rewrites.cpp puts in place of a macro's `#pragma`.
#define __CUBINET_PRAGMA(...) _Pragma(__CUBINET_TEXT(__VA_ARGS__))

// What rewrite/attributes.cpp and rewrite/rewrite.cpp use to make a name.
#define __CUBINET_JOIN(left, right) __CUBINET_PASTE(left, right)
#define __CUBINET_PASTE(left, right) left##right
#define __CUBINET_COUNTER __CUBINET_JOIN(__cubinet_counter_, __LINE__)

// What rewrite/kernel_bodies.cpp puts at the start of a kernel whose body may be skipped.
#define __CUBINET_EXPANDED(...) __CUBINET_TEXT(__VA_ARGS__)
#define __CUBINET_IS_KERNEL(...) ::__cubinet_has_global(__CUBINET_EXPANDED(__VA_ARGS__))
constexpr bool __cubinet_has_global(const char* text) {
  for (const char* word = __CUBINET_EXPANDED(__global__); *text != '\0'; ++text) {
    int same = 0;
    while (word[same] != '\0' && word[same] == text[same]) ++same;
    if (word[same] == '\0') return true;
  }
  return false;
}
#ifdef __CUBINET_GROUPS
#include <cubinet/groups.h>
#else
#define __CUBINET_WANTS_BODY false
#define __CUBINET_NO_BODY return
#endif

#define __CUBINET_KEPT extern "C"
#define __CUBINET_RUNS_ONCE

// NVRTC puts every constant into the cubin, and each costs the driver microseconds at a load. The
// attribute leaves it out. A pass that then fails for want of its address is run again without.
// Before 12.4, that failure is a crash.
#if defined(__CUBINET_KEEPS_CONSTANTS) || __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#define __CUBINET_CONSTANT constexpr
#else
#define __CUBINET_CONSTANT __attribute__((device_builtin)) constexpr
#endif

#include <cubinet/probe.h>
#ifdef __CUBINET_LISTS_MEMBERS
#include <cubinet/probe_members.h>
#endif

// See headers/lean_prelude.hpp.
#ifndef __CUBINET_LEAN
#include <cubinet/cuda/runtime.h>
#include <cubinet/libc/functions.h>
#include <cubinet/libc/limits.h>
#include <cubinet/libc/math.h>
#include <cubinet/std/limits.h>
#include <cubinet/std/utility.h>
#include <cubinet/throw.h>
#endif

// See headers/on_demand.hpp.
#include <cubinet/wanted.h>

// See kernels/warnings.hpp.
#ifdef __CUBINET_WARNS
#pragma nv_diag_default 47, 177
#endif

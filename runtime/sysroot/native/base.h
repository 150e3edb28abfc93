// The first precompiled header: what comes before any CUDA file. A C++ file that includes torch's
// headers gets it too, so it leaves none of CUDA's names behind.
#pragma once

// These must come before <cmath>, whose constexpr functions would otherwise take their places.
#define max __cubinet_unused_max
#define min __cubinet_unused_min
#include <__clang_cuda_math_forward_declares.h>
#undef max
#undef min

#define __CUDACC__
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>
#undef __CUDACC__

// Otherwise MinGW would define MSVC's intrinsics, which Clang has, and hides only from a kernel.
#ifdef __CUDA_ARCH__
#undef __MINGW_INTRIN_INLINE
#endif

// Clang's <new> has the device's operators only if it finds this macro.
#define __device__ __attribute__((device))
extern "C" __device__ void* malloc(size_t) __attribute__((nothrow, malloc));
extern "C" __device__ void free(void*) __attribute__((nothrow));
#include <new>
#undef __device__

// Comes before every CUDA file, as cuda_runtime.h does under nvcc.
#pragma once

// Only a kernel's body needs this part of Clang's wrapper, which takes as long as all the rest.
#ifndef __CUDA_ARCH__
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
#endif

// CUDA's maths takes any Windows for MSVC's, so it is shown glibc's names instead.
#pragma push_macro("_WIN32")
#undef _WIN32
#include <__clang_cuda_runtime_wrapper.h>
#pragma pop_macro("_WIN32")
#include <assert.h>

#ifdef _WIN32
static inline __device__ void _assert(const char* text, const char* file, unsigned line) {
  __assert_fail(text, file, line, "");
}
#endif

// nvcc gives host code these too.
#define __CUBINET_EXTREMES(Result, Left, Right)                         \
  static inline __host__ Result min(Left left, Right right) {           \
    return (Result)left < (Result)right ? (Result)left : (Result)right; \
  }                                                                     \
  static inline __host__ Result max(Left left, Right right) {           \
    return (Result)left > (Result)right ? (Result)left : (Result)right; \
  }
#define __CUBINET_INTEGER_EXTREMES(Signed)                              \
  __CUBINET_EXTREMES(Signed, Signed, Signed)                            \
  __CUBINET_EXTREMES(unsigned Signed, unsigned Signed, unsigned Signed) \
  __CUBINET_EXTREMES(unsigned Signed, Signed, unsigned Signed)          \
  __CUBINET_EXTREMES(unsigned Signed, unsigned Signed, Signed)
#define __CUBINET_REAL_EXTREMES(Result, Left, Right)          \
  static inline __host__ Result min(Left left, Right right) { \
    return fmin((Result)left, (Result)right);                 \
  }                                                           \
  static inline __host__ Result max(Left left, Right right) { \
    return fmax((Result)left, (Result)right);                 \
  }
__CUBINET_INTEGER_EXTREMES(int)
__CUBINET_INTEGER_EXTREMES(long)
__CUBINET_INTEGER_EXTREMES(long long)
__CUBINET_REAL_EXTREMES(float, float, float)
__CUBINET_REAL_EXTREMES(double, double, double)
__CUBINET_REAL_EXTREMES(double, float, double)
__CUBINET_REAL_EXTREMES(double, double, float)
#define __CUBINET_NAMED_EXTREMES(prefix, Item)                                                \
  static inline __host__ Item prefix##min(Item left, Item right) { return min(left, right); } \
  static inline __host__ Item prefix##max(Item left, Item right) { return max(left, right); }
__CUBINET_NAMED_EXTREMES(u, unsigned)
__CUBINET_NAMED_EXTREMES(ll, long long)
__CUBINET_NAMED_EXTREMES(ull, unsigned long long)
#ifndef _WIN32
static inline __host__ float exp10(float x) { return exp10f(x); }
static inline __host__ float j0(float x) { return j0f(x); }
static inline __host__ float j1(float x) { return j1f(x); }
static inline __host__ float jn(int order, float x) { return jnf(order, x); }
static inline __host__ float y0(float x) { return y0f(x); }
static inline __host__ float y1(float x) { return y1f(x); }
static inline __host__ float yn(int order, float x) { return ynf(order, x); }
static inline __host__ void sincos(float x, float* sine, float* cosine) {
  sincosf(x, sine, cosine);
}
#endif
#ifdef __MATH_FUNCTIONS_HPP__
static inline __host__ float erfinv(float x) { return erfinvf(x); }
#endif

extern "C" cudaError_t cudaThreadSynchronize();  // CUDA 13 removed it

// CUB's ranges for the profiler have a destructor that Clang refuses in a kernel.
#define CCCL_DISABLE_NVTX

// Under Clang, CUTLASS would copy a kernel's parameters, and a copied tensor map faults.
#if __CUDA_ARCH__ >= 700
#define CUTLASS_GRID_CONSTANT __grid_constant__
#endif

// Clang has them, but cooperative groups cannot tell.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

#ifndef __CUBINET_WITHOUT_DEVICE
#include <cubinet/native/intrinsics.h>
#endif

// Clang's wrapper gives it no value, and NCCL has `#if __CUDACC__`.
#undef __CUDACC__
#define __CUDACC__ 1

// See prelude.h.
#define __nvcc__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

// Clang would ignore it, and the host would have a variable of its own.
#undef __managed__
#define __managed__ _Pragma("GCC error \"cubinet does not support __managed__ variables\"")

// With a type for its argument, Clang would complain of that, and not of the name that it lacks.
#define __nv_is_extended_device_lambda_closure_type(...) __nv_is_extended_lambda
#define __nv_is_extended_host_device_lambda_closure_type(...) __nv_is_extended_lambda
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) __nv_is_extended_lambda

// See extension/clang_repairs.cpp.
#define __inst_D template __device__
#define __inst_B template __host__ __device__
#define __inst_G template __global__
#define __spec_D \
  template <>    \
  __device__
#define __spec_B \
  template <>    \
  __host__ __device__
#define __spec_G \
  template <>    \
  __global__

// See extension/lean_reading.hpp. These are the include guards of what is left out.
#pragma once

#ifdef __CUBINET_WITHOUT_DRIVER
#define __cuda_cuda_h__
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
typedef uint32_t cuuint32_t;  // Clang's intrinsics use it
#endif

// cuBLAS's header takes pointers to these.
#ifdef __CUBINET_WITHOUT_HALVES
#define __CUDA_FP16_H__
#define __CUDA_BF16_H__
struct __half;
struct __nv_bfloat16;
#endif

// Not CUDA's own maths, which has overloads for the host.
#ifdef __CUBINET_WITHOUT_DEVICE
#define __CLANG_CUDA_LIBDEVICE_DECLARES_H__
#define __CLANG_CUDA_DEVICE_FUNCTIONS_H__
#define __CLANG_CUDA_MATH_H__
#define __CLANG_CUDA_CMATH_H__
#define __CLANG_CUDA_INTRINSICS_H__
#define __CLANG_CUDA_COMPLEX_BUILTINS
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_HPP__
#define __DEVICE_DOUBLE_FUNCTIONS_HPP__
#define __DEVICE_FUNCTIONS_HPP__
#define __SM_20_ATOMIC_FUNCTIONS_HPP__
#define __SM_20_INTRINSICS_HPP__
#define __SM_32_ATOMIC_FUNCTIONS_HPP__
#define __SM_60_ATOMIC_FUNCTIONS_HPP__
#define __SM_61_INTRINSICS_HPP__
#define __SURFACE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__
#define CURAND_MTGP32_KERNEL_H
#endif

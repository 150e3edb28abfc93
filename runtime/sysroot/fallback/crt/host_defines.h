// torch's wheels bring CUDA's headers without their folder crt. These files have what the others,
// and Clang's own, need of it. They serve only where NVIDIA's are missing.
#pragma once

#ifdef __CUDACC__
#define __location__(place) __attribute__((place))
#else
#define __location__(place)
#endif
#define __annotate__(note) __location__(note)

#define __host__ __location__(host)
#define __device__ __location__(device)
#define __global__ __location__(global)
#define __shared__ __location__(shared)
#define __constant__ __location__(constant)
#define __managed__ __location__(managed)
#define __grid_constant__ __location__(grid_constant)
#define __launch_bounds__(...) __location__(launch_bounds(__VA_ARGS__))
#define __maxnreg__(registers)
#define __cluster_dims__(...)

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __no_return__ __attribute__((noreturn))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __specialization_static

#define __device_builtin__
#define __device_builtin_texture_type__
#define __device_builtin_surface_type__
#define __cudart_builtin__
#define CUDARTAPI
#define CUDARTAPI_CDECL

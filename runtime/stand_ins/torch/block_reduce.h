// ATen/native/cuda/block_reduce.cuh. Only the first thread of a warp or a block gets the result.
// A block must be whole warps, and `shared` have room for one value from each.
#pragma once

#include <cubinet/torch/warp.h>

#ifndef __CUBINET_HOST_FILE
namespace __cubinet {

/// Makes a reduction's operation of a function that combines two values.
template <class Combine>
struct ShuffledOperation {
  Combine combine;
  template <class Type>
  __forceinline__ Type warp_shfl_down(Type value, int lanes) const {
    return WARP_SHFL_DOWN(value, lanes);
  }
};
struct SumOfTwo {
  template <class Type>
  __forceinline__ Type operator()(Type left, Type right) const {
    return left += right;
  }
};
/// A NaN wins.
struct LargerOfTwo {
  template <class Type>
  __forceinline__ Type operator()(Type left, Type right) const {
    return left != left || left > right ? left : right;
  }
};

}  // namespace __cubinet

namespace at::native::cuda_utils {

constexpr int kCUDABlockReduceNumThreads = 512;
constexpr int kCUDABlockReduceMaxThreads() { return C10_WARP_SIZE * C10_WARP_SIZE; }

struct Block1D {
  static __forceinline__ int Tid() { return threadIdx.x; }
  static __forceinline__ int Warps() { return blockDim.x / C10_WARP_SIZE; }
};
struct Block2D {
  static __forceinline__ int Tid() { return threadIdx.y * blockDim.x + threadIdx.x; }
  static __forceinline__ int Warps() { return blockDim.y * blockDim.x / C10_WARP_SIZE; }
};

template <class Type, class Operation>
__forceinline__ Type WarpReduce(Type value, const Operation& operation) {
#pragma unroll
  for (int lanes = C10_WARP_SIZE / 2; lanes != 0; lanes /= 2)
    value = operation.combine(value, operation.warp_shfl_down(value, lanes));
  return value;
}

template <class Type, class Operation, class Block = Block1D>
__forceinline__ Type BlockReduce(Type value, const Operation& operation, const Type& identity,
                                 Type* shared) {
  const int thread = Block::Tid();
  const Type of_warp = cuda_utils::WarpReduce(value, operation);
  __syncthreads();  // an earlier reduction may still be reading `shared`
  if (thread % C10_WARP_SIZE == 0) shared[thread / C10_WARP_SIZE] = of_warp;
  __syncthreads();
  if (thread >= C10_WARP_SIZE) return identity;
  return cuda_utils::WarpReduce(thread < Block::Warps() ? shared[thread] : identity, operation);
}

#define __CUBINET_REDUCTIONS(name, Combine, identity)                                    \
  template <class Type>                                                                  \
  __forceinline__ Type WarpReduce##name(Type value) {                                    \
    return cuda_utils::WarpReduce(value, __cubinet::ShuffledOperation<Combine>());       \
  }                                                                                      \
  template <class Type, class Block = Block1D>                                           \
  __forceinline__ Type BlockReduce##name(Type value, Type* shared) {                     \
    using Operation = __cubinet::ShuffledOperation<Combine>;                             \
    return cuda_utils::BlockReduce<Type, Operation, Block>(value, {}, identity, shared); \
  }
__CUBINET_REDUCTIONS(Sum, __cubinet::SumOfTwo, Type(0))
__CUBINET_REDUCTIONS(Max, __cubinet::LargerOfTwo, std::numeric_limits<Type>::lowest())

}  // namespace at::native::cuda_utils
#endif

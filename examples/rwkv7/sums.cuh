// Sums over a warp or a block. The loader defines REAL, and the checkpoint's sizes.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

using Real = REAL;

/// Gives each of `Lanes` neighbouring threads their sum.
template <int Lanes>
__device__ float lane_sum(float value) {
#pragma unroll
  for (int step = Lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(~0U, value, step);
  return value;
}

__device__ inline float block_sum(float value) {
  __shared__ float of_warp[32];
  const int lane = threadIdx.x % 32;
  value = lane_sum<32>(value);
  __syncthreads();
  if (lane == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  return lane_sum<32>(lane < blockDim.x / 32 ? of_warp[lane] : 0);
}

/// The product of two vectors, shared among `Lanes` threads that read 16 bytes at a time.
template <int Length, int Lanes = 32>
__device__ float dot(const Real* __restrict__ left, const Real* __restrict__ right) {
  struct alignas(16) Pack {
    Real items[8];
  };
  float sum = 0;
#pragma unroll 16
  for (int start = 0; start < Length / 8; start += Lanes) {
    const int index = start + threadIdx.x % Lanes;
    if (Length / 8 % Lanes != 0 && index >= Length / 8) break;
    const Pack a = reinterpret_cast<const Pack*>(left)[index];
    const Pack b = reinterpret_cast<const Pack*>(right)[index];
#pragma unroll
    for (int i = 0; i < 8; ++i) sum += float(a.items[i]) * float(b.items[i]);
  }
  return lane_sum<Lanes>(sum);
}

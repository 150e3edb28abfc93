// Sums and products that a warp or a block shares. The loader defines REAL, and the checkpoint's
// sizes.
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

/// One thread's share of a row of weights, which `Lanes` threads hold in registers. All its reads
/// are under way at once, and nothing waits for them until `times`.
template <int Length, int Lanes>
class Row {
 public:
  __device__ explicit Row(const Real* weights) {
    each([&](int i, int index) {
      uint4& part = parts_[i];
      asm volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(part.x), "=r"(part.y), "=r"(part.z), "=r"(part.w)
                   : "l"(weights + 8 * index));
    });
  }

  /// This thread's share of the product.
  __device__ float times(const Real* vector) const {
    float sum = 0;
    each([&](int i, int index) {
      const uint4 other = reinterpret_cast<const uint4*>(vector)[index];
      Real left[8], right[8];
      memcpy(left, &parts_[i], 16);
      memcpy(right, &other, 16);
      for (int j = 0; j < 8; ++j) sum += float(left[j]) * float(right[j]);
    });
    return sum;
  }

 private:
  static constexpr int count = (Length / 8 + Lanes - 1) / Lanes;

  template <class Use>
  __device__ static void each(Use use) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const int index = i * Lanes + threadIdx.x % Lanes;
      if (Length / 8 % Lanes == 0 || index < Length / 8) use(i, index);
    }
  }

  uint4 parts_[count];
};

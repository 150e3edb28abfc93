// Softmax cross-entropy and its gradient. Launch a block of whole warps for each row.
#include <cmath>
#include <cstdint>

template <class Combine>
__device__ float over_block(float value, float neutral, Combine combine) {
  __shared__ float of_warp[32];
  const auto over_warp = [&](float own) {
    for (int step = 16; step > 0; step /= 2) own = combine(own, __shfl_xor_sync(~0U, own, step));
    return own;
  };
  const unsigned lane = threadIdx.x % 32;
  value = over_warp(value);
  __syncthreads();
  if (lane == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  return over_warp(lane < blockDim.x / 32 ? of_warp[lane] : neutral);
}

/// A row whose label is negative is ignored, and one whose label is too large has a loss of NaN.
/// `gradient` may be null.
template <class T>
__global__ void cross_entropy(const T* logits, const int64_t* labels, int classes, float* loss,
                              T* gradient) {
  const int64_t start = int64_t{blockIdx.x} * classes, label = labels[blockIdx.x];
  logits += start;
  float most = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < classes; i += blockDim.x) most = fmaxf(most, float(logits[i]));
  most = over_block(most, -INFINITY, [](float a, float b) { return fmaxf(a, b); });
  for (int i = threadIdx.x; i < classes; i += blockDim.x) sum += expf(float(logits[i]) - most);
  sum = over_block(sum, 0, [](float a, float b) { return a + b; });

  if (threadIdx.x == 0) {
    loss[blockIdx.x] = label < 0         ? 0
                       : label < classes ? logf(sum) + (most - float(logits[label]))
                                         : NAN;
  }
  for (int i = threadIdx.x; gradient != nullptr && i < classes; i += blockDim.x)
    gradient[start + i] = label < 0 ? 0 : expf(float(logits[i]) - most) / sum - (i == label);
}

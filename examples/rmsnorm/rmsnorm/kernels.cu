// A block takes one row at a time. It reads the row twice, the second time from the cache.
#include <cubinet/view.h>

using cubinet::View;

/// Neighbours that are read or written together.
template <class T, int count>
struct alignas(sizeof(T) * count < 16 ? sizeof(T) * count : 16) Pack {
  T items[count];
  __device__ float operator[](int index) const { return float(items[index]); }
};

template <int count, class T>
__device__ Pack<T, count> load(const T* first) {
  return *reinterpret_cast<const Pack<T, count>*>(first);
}

/// An assignment of halves would be four stores, and cost the backward a fifth of its speed.
template <class T, int count>
__device__ void store(T* first, const Pack<T, count>& pack) {
  if constexpr (count == 1 || sizeof(T) >= 4) {
    *reinterpret_cast<Pack<T, count>*>(first) = pack;
  } else {
    uint4 bits;
    memcpy(&bits, &pack, sizeof bits);
    __stwb(reinterpret_cast<uint4*>(first), bits);
  }
}

template <class T>
__device__ bool is_aligned(const T* address) {
  return reinterpret_cast<size_t>(address) % 16 == 0;
}

/// Whether each row is a whole number of aligned packs of 16 bytes.
template <class T>
__device__ bool is_packed(const View<const T, 2>& x) {
  constexpr int count = 16 / sizeof(T);
  return x.stride(1) == 1 && x.stride(0) % count == 0 && x.size(1) % count == 0 &&
         is_aligned(x.data());
}

__device__ float sum_over_block(float value) {
  __shared__ float of_warps[THREADS / 32];
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(~0u, value, distance);
  __syncthreads();  // the last sum may still be being read
  of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  float sum = 0;
  for (const float each : of_warps) sum += each;
  return sum;
}

template <int count, class T, class Weight>
__device__ void normalise(View<const T, 2> x, const Weight* weight, float eps, T* y,
                          float* scales) {
  const long long row = blockIdx.x;
  const int width = x.size(1);
  float squares = 0;
#pragma unroll 4
  for (int at = threadIdx.x * count; at < width; at += THREADS * count) {
    const auto in = load<count>(&x(row, at));
    for (int i = 0; i < count; ++i) squares += in[i] * in[i];
  }
  const float scale = rsqrtf(sum_over_block(squares) / width + eps);
  if (threadIdx.x == 0) scales[row] = scale;
  for (int at = threadIdx.x * count; at < width; at += THREADS * count) {
    const auto in = load<count>(&x(row, at));
    const auto gain = load<count>(weight + at);
    Pack<T, count> out;
    for (int i = 0; i < count; ++i) out.items[i] = T(in[i] * scale * gain[i]);
    store(y + row * width + at, out);
  }
}

template <class T, class Weight>
__global__ void __launch_bounds__(THREADS)
    forward(View<const T, 2> x, const Weight* weight, float eps, T* y, float* scales) {
  if (is_packed(x) && is_aligned(weight)) {
    normalise<16 / sizeof(T)>(x, weight, eps, y, scales);
  } else {
    normalise<1>(x, weight, eps, y, scales);
  }
}

template <int count, class T, class Weight>
__device__ void differentiate(View<const T, 2> x, View<const T, 2> dy, const Weight* weight,
                              const float* scales, T* dx, float* parts) {
  const int width = x.size(1);
  // Each thread has its own columns, in an order that keeps a warp on different banks.
  extern __shared__ float sums[];
  const auto sum_of = [&](int at, int i) -> float& {
    return sums[i * (width / count) + at / count];
  };
  for (int at = threadIdx.x * count; at < width; at += THREADS * count) {
    for (int i = 0; i < count; ++i) sum_of(at, i) = 0;
  }
  for (long long row = blockIdx.x; row < x.size(0); row += gridDim.x) {
    const float scale = scales[row];
    float product = 0;
#pragma unroll 2
    for (int at = threadIdx.x * count; at < width; at += THREADS * count) {
      const auto in = load<count>(&x(row, at)), seed = load<count>(&dy(row, at));
      const auto gain = load<count>(weight + at);
      for (int i = 0; i < count; ++i) product += in[i] * seed[i] * gain[i];
    }
    const float slope = sum_over_block(product) * scale * scale / width;
    for (int at = threadIdx.x * count; at < width; at += THREADS * count) {
      const auto in = load<count>(&x(row, at)), seed = load<count>(&dy(row, at));
      const auto gain = load<count>(weight + at);
      Pack<T, count> out;
      for (int i = 0; i < count; ++i) {
        out.items[i] = T((seed[i] * gain[i] - in[i] * slope) * scale);
        sum_of(at, i) += seed[i] * in[i] * scale;
      }
      store(dx + row * width + at, out);
    }
  }
  for (int at = threadIdx.x * count; at < width; at += THREADS * count) {
    for (int i = 0; i < count; ++i) parts[size_t(blockIdx.x) * width + at + i] = sum_of(at, i);
  }
}

/// Each block writes one row of `parts`, whose sum is the weight's gradient. Four blocks must
/// fit on a multiprocessor, so that all of them run at once on an H100.
template <class T, class Weight>
__global__ void __launch_bounds__(THREADS, 4)
    backward(View<const T, 2> x, View<const T, 2> dy, const Weight* weight, const float* scales,
             T* dx, float* parts) {
  if (is_packed(x) && is_packed(dy) && is_aligned(weight)) {
    differentiate<16 / sizeof(T)>(x, dy, weight, scales, dx, parts);
  } else {
    differentiate<1>(x, dy, weight, scales, dx, parts);
  }
}

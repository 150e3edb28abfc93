// One token through a layer, in five launches. Each weight is read once, so memory sets the pace.
#include "layer.cuh"

// The rows of `project`'s matrix: r, k, v, and then the first halves of four low-rank pairs.
constexpr int w_start = 3 * WIDTH, a_start = w_start + W_RANK, v_start = a_start + A_RANK;
constexpr int g_start = v_start + V_RANK, ranks = W_RANK + A_RANK + V_RANK + G_RANK;
constexpr int block_rows = 32;

/// Multiplies the block's rows by the normalised token, and calls `store(row, product)`.
/// `blend(channel, value)` may change the token first.
template <int Rows, class Blend, class Store>
__device__ void normalised_product(const float* x, const float* norm, const Real* matrix,
                                   Blend blend, Store store) {
  const int first = blockIdx.x * block_rows, end = min(first + block_rows, Rows);
  // The weights travel while the token is normalised.
  for (int i = first * WIDTH + threadIdx.x * 64; i < end * WIDTH; i += threads * 64)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(matrix + i));
  __shared__ alignas(16) Real token[WIDTH];
  Normalised(x, norm).each([&](int c, float value) { token[c] = blend(c, value); });
  __syncthreads();
  for (int row = first + threadIdx.x / 32; row < end; row += threads / 32) {
    const float product = dot<WIDTH>(matrix + row * WIDTH, token);
    if (threadIdx.x % 32 == 0) store(row, product);
  }
}

/// Blends a token with the one before. Other blocks still read `shift`, so the token waits in
/// `next_shift` until `accumulate`.
__device__ auto token_shift(const float* mix, const float* shift, float* next_shift) {
  return [=](int c, float value) {
    if (blockIdx.x == 0) next_shift[c] = value;
    return lerp(value, shift[c], mix[c]);
  };
}

/// `mixes` has a row for each of r, k, v, w, a and g.
__global__ void __launch_bounds__(threads)
    project(const float* x, const float* norm, const float* mixes, const float* shift,
            float* next_shift, const Real* matrix, Real* out) {
  const int first = blockIdx.x * block_rows;
  const int mix = first < w_start   ? first / WIDTH
                  : first < a_start ? 3
                  : first < v_start ? 4
                  : first < g_start ? 2
                                    : 5;
  normalised_product<w_start + ranks>(
      x, norm, matrix, token_shift(mixes + mix * WIDTH, shift, next_shift), [&](int row, float y) {
        out[row] = mix == 3 ? tanhf(y) : mix == 5 ? sigmoid(y) : y;
      });
}

/// A block for each head. A row of `up` holds one channel's second halves of the low-rank pairs.
__global__ void __launch_bounds__(HEAD* row_lanes)
    recur(const Real* in, const Real* up, const float* vectors, float* v_first, bool is_first,
          float4* state, Real* out) {
  __shared__ Step step;
  __shared__ float w[HEAD], a[HEAD], v_gate[HEAD], gate[HEAD], y[HEAD];
  const auto& parameters = *reinterpret_cast<const Vectors*>(vectors);
  const int row = threadIdx.x / row_lanes, i = threadIdx.x % HEAD, c = blockIdx.y * HEAD + i;
  const bool leads = threadIdx.x % row_lanes == 0;
  state += blockIdx.y * blockDim.x + threadIdx.x;
  float4 own = *state;

  up += (blockIdx.y * HEAD + row) * ranks;
  const float4 raised{dot<W_RANK, row_lanes>(up, in + w_start),
                      dot<A_RANK, row_lanes>(up + a_start - w_start, in + a_start),
                      dot<V_RANK, row_lanes>(up + v_start - w_start, in + v_start),
                      dot<G_RANK, row_lanes>(up + g_start - w_start, in + g_start)};
  if (leads) w[row] = raised.x, a[row] = raised.y, v_gate[row] = raised.z, gate[row] = raised.w;
  __syncthreads();
  prepare(step, {in[c], in[WIDTH + c], in[2 * WIDTH + c], w[i], a[i], v_gate[i]}, parameters,
          v_first, is_first);
  __syncthreads();
  StepShare share;
  share.read(step, row);
  if (const float output = share.apply(own); leads) y[row] = output;
  *state = own;
  __syncthreads();
  if (const float result = finish(step, y, parameters); threadIdx.x < HEAD)
    out[c] = result * gate[i];
}

__global__ void __launch_bounds__(threads)
    expand(const float* x, const float* norm, const float* mix, const float* shift,
           float* next_shift, const Real* matrix, Real* out) {
  normalised_product<HIDDEN>(x, norm, matrix, token_shift(mix, shift, next_shift),
                             [&](int row, float y) { out[row] = y > 0 ? y * y : 0; });
}

/// x += matrix · in, with a warp for each row.
template <int Columns>
__global__ void accumulate(const Real* __restrict__ matrix, const Real* __restrict__ in, float* x,
                           const float* next_shift, float* shift) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const float before = x[row], token = next_shift[row];
  const float product = dot<Columns>(matrix + row * Columns, in);
  if (threadIdx.x % 32 == 0) x[row] = before + product, shift[row] = token;
}

__global__ void __launch_bounds__(threads)
    predict(const float* x, const float* norm, const Real* matrix, float* logits) {
  normalised_product<WORDS>(
      x, norm, matrix, [](int, float value) { return value; },
      [&](int row, float y) { logits[row] = y; });
}

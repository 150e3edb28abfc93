// One token through a layer, in five launches. Each weight is read once, so memory sets the pace.
#include "layer.cuh"

// The rows of `project`'s matrix: r, k, v, and then the first halves of four low-rank pairs.
constexpr int w_start = 3 * WIDTH, a_start = w_start + W_RANK, v_start = a_start + A_RANK;
constexpr int g_start = v_start + V_RANK, ranks = W_RANK + A_RANK + V_RANK + G_RANK;
constexpr int block_rows = 32, warps = threads / 32, row_threads = 256;

/// From sm_90 on, a kernel starts while the one before still runs, so that memory is never idle.
/// It may read weights and its own state before this, and the other's results only after.
__device__ void wait_for_the_kernel_before() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
#endif
}

/// Has the grid's first threads bring a few parameters into the cache.
__device__ void fetch(const float* first, int count) {
  const int at = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  if (at < count) asm volatile("prefetch.global.L2 [%0];" ::"l"(first + at));
}

/// Blends a token with the one before. Other blocks still read that, so the token waits in `next`
/// until `accumulate`.
struct Shift {
  const float* mix;
  const float* before;
  float* next;
};

/// Multiplies the block's rows by the normalised and shifted token, and calls `store(row,
/// product)`.
template <int Rows, bool Shifts = true, class Store>
__device__ void normalised_product(const float* x, const float* norm, Shift shift,
                                   const Real* matrix, Store store) {
  const auto weights_of = [&](int row) {
    return Row<WIDTH, 32>(matrix + min(row, Rows - 1) * WIDTH);
  };
  int row = blockIdx.x * block_rows + threadIdx.x / 32;
  fetch(norm, 2 * WIDTH);
  auto weights = weights_of(row);
  if (Shifts) fetch(shift.before, WIDTH);
  wait_for_the_kernel_before();
  __shared__ alignas(16) Real token[WIDTH];
  Token normal(x);
  normal.normalise(norm);
  normal.each([&](int c, float value) {
    token[c] = Shifts ? lerp(value, shift.before[c], shift.mix[c]) : value;
  });
  if (Shifts && blockIdx.x == 0) normal.each([&](int c, float value) { shift.next[c] = value; });
  __syncthreads();
#pragma unroll
  for (int left = block_rows / warps; left > 0; --left, row += warps) {
    const float share = weights.times(token);
    if (left > 1) weights = weights_of(row + warps);
    if (const float product = lane_sum<32>(share); threadIdx.x % 32 == 0 && row < Rows)
      store(row, product);
  }
}

/// `mixes` has a row for each of r, k, v, w, a and g.
__global__ void __launch_bounds__(threads, 2)
    project(const float* x, const float* norm, const float* mixes, States states, float* next_shift,
            const Real* matrix, Real* out) {
  fetch(mixes, 6 * WIDTH);
  const int first = blockIdx.x * block_rows;
  const int mix = first < w_start   ? first / WIDTH
                  : first < a_start ? 3
                  : first < v_start ? 4
                  : first < g_start ? 2
                                    : 5;
  normalised_product<w_start + ranks>(x, norm,
                                      {mixes + mix * WIDTH, states[0].shifts[0], next_shift},
                                      matrix, [&](int row, float y) {
                                        out[row] = mix == 3 ? tanhf(y) : mix == 5 ? sigmoid(y) : y;
                                      });
}

/// A block for each head. A row of `up` holds one channel's second halves of the low-rank pairs.
__global__ void __launch_bounds__(HEAD* row_lanes)
    recur(const Real* in, const Real* up, const float* channels, float* v_first, bool is_first,
          States states, Real* out) {
  __shared__ Step step;
  __shared__ float w[HEAD], a[HEAD], v_gate[HEAD], gate[HEAD], y[HEAD];
  const Channel parameters = own_channel(channels);
  const int row = threadIdx.x / row_lanes, i = threadIdx.x % HEAD, c = blockIdx.y * HEAD + i;
  const bool leads = threadIdx.x % row_lanes == 0;
  up += (blockIdx.y * HEAD + row) * ranks;
  const Row<W_RANK, row_lanes> w2(up);
  const Row<A_RANK, row_lanes> a2(up + a_start - w_start);
  const Row<V_RANK, row_lanes> v2(up + v_start - w_start);
  const Row<G_RANK, row_lanes> g2(up + g_start - w_start);
  float4* state = states[0].matrices + blockIdx.y * blockDim.x + threadIdx.x;
  float4 own = *state;
  wait_for_the_kernel_before();

  const float r = in[c], k = in[WIDTH + c], v = in[2 * WIDTH + c];
  const float4 raised{
      lane_sum<row_lanes>(w2.times(in + w_start)), lane_sum<row_lanes>(a2.times(in + a_start)),
      lane_sum<row_lanes>(v2.times(in + v_start)), lane_sum<row_lanes>(g2.times(in + g_start))};
  if (leads) w[row] = raised.x, a[row] = raised.y, v_gate[row] = raised.z, gate[row] = raised.w;
  __syncthreads();
  prepare(step, {r, k, v, w[i], a[i], v_gate[i]}, parameters, v_first, is_first);
  __syncthreads();
  StepShare share;
  share.read(step, row);
  if (const float output = share.apply(own); leads) y[row] = output;
  *state = own;
  __syncthreads();
  if (const float result = finish(step, y, parameters); threadIdx.x < HEAD)
    out[c] = result * gate[i];
}

__global__ void __launch_bounds__(threads, 2)
    expand(const float* x, const float* norm, const float* mix, States states, float* next_shift,
           const Real* matrix, Real* out) {
  fetch(mix, WIDTH);
  normalised_product<HIDDEN>(x, norm, {mix, states[0].shifts[1], next_shift}, matrix,
                             [&](int row, float y) { out[row] = y > 0 ? y * y : 0; });
}

/// x += matrix · in, with a block for each row.
template <int Columns>
__global__ void __launch_bounds__(row_threads)
    accumulate(const Real* matrix, const Real* in, float* x, const float* next_shift, States states,
               int half) {
  const int row = blockIdx.x;
  const Row<Columns, row_threads> weights(matrix + row * Columns);
  wait_for_the_kernel_before();
  float* shift = states[0].shifts[half];
  const float before = x[row], token = next_shift[row];
  const float product = block_sum(weights.times(in));
  if (threadIdx.x == 0) x[row] = before + product, shift[row] = token;
}

__global__ void __launch_bounds__(threads, 2)
    predict(const float* x, const float* norm, const Real* matrix, float* logits) {
  normalised_product<WORDS, false>(x, norm, {}, matrix, [&](int row, float y) { logits[row] = y; });
}

// What lies between the matrix products when each of many sequences takes one token.
#include "layer.cuh"

/// A block for each row. It adds `update`, if given, to the row in `x`, and blends the normalised
/// result with the sequence's last token, once for each of the `count` rows of `mixes`.
__global__ void __launch_bounds__(threads)
    shift_rows(float* x, const Real* update, const float* norm, const float* mixes, int count,
               States states, int half, Real* out) {
  LayerState* state = states[blockIdx.x];
  if (state == nullptr) return;
  const int start = blockIdx.x * WIDTH;
  for (int c = threadIdx.x; update != nullptr && c < WIDTH; c += threads)
    x[start + c] += float(update[start + c]);
  Normalised(x + start, norm).each([&](int c, float token) {
    const float before = state->shifts[half][c];
    state->shifts[half][c] = token;
    for (int i = 0; i < count; ++i)
      out[i * gridDim.x * WIDTH + start + c] = lerp(token, before, mixes[i * WIDTH + c]);
  });
}

/// A block for each row and head. Most of a step's time goes on reading and writing these states.
/// `raised` has the results of the low-rank pairs for v, w, a and g.
__global__ void __launch_bounds__(2 * HEAD)
    recur_rows(const Real* rkv, const Real* raised, const float* channels, float* v_first,
               bool is_first, States states, Real* out) {
  constexpr int block = 2 * HEAD, parts = HEAD * row_lanes / block;
  __shared__ Step step;
  __shared__ float y[HEAD];
  LayerState* state = states[blockIdx.x];
  if (state == nullptr) return;
  float4* matrix = state->matrices + blockIdx.y * HEAD * row_lanes + threadIdx.x;
  float4 own[parts];
#pragma unroll
  for (int i = 0; i < parts; ++i) own[i] = __ldcs(matrix + i * block);

  const int size = gridDim.x * WIDTH,
            at = blockIdx.x * WIDTH + blockIdx.y * HEAD + threadIdx.x % HEAD;
  const Channel parameters = own_channel(channels);
  const float gate = raised[3 * size + at];
  prepare(step,
          {rkv[at], rkv[size + at], rkv[2 * size + at], raised[size + at], raised[2 * size + at],
           raised[at]},
          parameters, v_first + blockIdx.x * WIDTH, is_first);
  __syncthreads();
  StepShare share;
  share.read(step, 0);
#pragma unroll
  for (int i = 0; i < parts; ++i) {
    const int row = (i * block + threadIdx.x) / row_lanes;
    share.v = step.v[row];
    if (const float output = share.apply(own[i]); threadIdx.x % row_lanes == 0) y[row] = output;
    __stcs(matrix + i * block, own[i]);
  }
  __syncthreads();
  if (const float result = finish(step, y, parameters); threadIdx.x < HEAD) out[at] = result * gate;
}

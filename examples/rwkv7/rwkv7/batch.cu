// What lies between the matrix products when each of many sequences takes one token.
#include "layer.cuh"

/// A block for each row. It adds `update`, if given, to the row in `x`, and blends the normalised
/// result with the sequence's last token, once for each row of `mixes`. Without `__restrict__`,
/// each read would wait for the write before it.
template <int Half>
__global__ void __launch_bounds__(threads, 2)
    shift_rows(float* x, const Real* update, const float* norm, const float* __restrict__ mixes,
               States states, Real* __restrict__ out) {
  if (!states.has(blockIdx.x)) return;
  LayerState& state = states[blockIdx.x];
  const int start = blockIdx.x * WIDTH;
  Token token(x + start), last(state.shifts[Half]);
  if (update != nullptr) token.add(update + start, x + start);
  token.normalise(norm);
  const auto blend = [&](int c, float value, float before) {
#pragma unroll
    for (int i = 0; i < (Half == 0 ? 6 : 1); ++i)
      out[i * gridDim.x * WIDTH + start + c] = lerp(value, before, mixes[i * WIDTH + c]);
  };
  token.each(blend, last);
  token.each([&](int c, float value) { state.shifts[Half][c] = value; });
}

/// In place, with a thread for every eight values.
__global__ void square_positives(Real* values, size_t count) {
  const size_t at = (size_t(blockIdx.x) * blockDim.x + threadIdx.x) * 8;
  if (at >= count) return;
  uint4 bits = *reinterpret_cast<uint4*>(values + at);
  Real own[8];
  memcpy(own, &bits, 16);
  for (Real& each : own) each = float(each) < 0 ? 0 : float(each) * float(each);
  memcpy(&bits, own, 16);
  __stwb(reinterpret_cast<uint4*>(values + at), bits);
}

/// A block for each head and row. Most of a step's time goes on reading and writing these states.
/// `raised` has the results of the low-rank pairs for v, w, a and g.
__global__ void __launch_bounds__(2 * HEAD)
    recur_rows(const Real* rkv, const Real* raised, const float* channels, float* v_first,
               bool is_first, States states, Real* out) {
  constexpr int block = 2 * HEAD, parts = HEAD * row_lanes / block;
  __shared__ Step step;
  __shared__ float y[HEAD];
  if (!states.has(blockIdx.z)) return;
  LayerState& state = states[blockIdx.z];
  float4* matrix = state.matrices + blockIdx.y * HEAD * row_lanes + threadIdx.x;
  float4 own[parts];
#pragma unroll
  for (int i = 0; i < parts; ++i) own[i] = matrix[i * block];

  const int size = gridDim.z * WIDTH,
            at = blockIdx.z * WIDTH + blockIdx.y * HEAD + threadIdx.x % HEAD;
  const Channel parameters = own_channel(channels);
  const float gate = raised[3 * size + at];
  prepare(step,
          {rkv[at], rkv[size + at], rkv[2 * size + at], raised[size + at], raised[2 * size + at],
           raised[at]},
          parameters, v_first + blockIdx.z * WIDTH, is_first);
  __syncthreads();
  StepShare share;
  share.read(step, 0);
#pragma unroll
  for (int i = 0; i < parts; ++i) {
    const int row = (i * block + threadIdx.x) / row_lanes;
    share.v = step.v[row];
    if (const float output = share.apply(own[i]); threadIdx.x % row_lanes == 0) y[row] = output;
    matrix[i * block] = own[i];
  }
  __syncthreads();
  if (const float result = finish(step, y, parameters); threadIdx.x < HEAD) out[at] = result * gate;
}

// What lies between the matrix products when a chunk of tokens goes through a layer at once.
// A chunk has a row for each token, and holds spans end to end: each is a stretch of one sequence.
// At a span's first row, `states` has its state and `lengths` its length. Both are 0 elsewhere.
// Rows after the last span are padding, and reach no state and no earlier row.
#include "layer.cuh"

/// A block for each token. It adds `update`, if given, to the token in `x`.
__global__ void __launch_bounds__(threads)
    normalise(float* x, const Real* update, const float* norm, float* out) {
  const int start = blockIdx.x * WIDTH;
  Token token(x + start);
  if (update != nullptr) token.add(update + start, x + start);
  token.normalise(norm);
  token.each([&](int c, float value) { out[start + c] = value; });
}

/// Blends each token with the one before, once for each row of `mixes`. The thread that reads a
/// state's last token also replaces it, so no other can see the new one too early.
__global__ void shift_tokens(const float* tokens, States states, const long long* lengths, int half,
                             const float* mixes, int count, Real* out) {
  const int row = blockIdx.x;
  const int c = blockIdx.y * blockDim.x + threadIdx.x;
  const int at = row * WIDTH + c;
  const float token = tokens[at];
  float before = row == 0 ? 0 : tokens[at - WIDTH];
  if (states.has(row)) {
    float& shift = states[row].shifts[half][c];
    before = shift;
    shift = tokens[at + (lengths[row] - 1) * WIDTH];
  }
  for (int i = 0; i < count; ++i)
    out[i * gridDim.x * WIDTH + at] = lerp(token, before, mixes[i * WIDTH + c]);
}

/// A block for each token and head, as in `finish_steps`.
__global__ void prepare_steps(const Real* rkv, const Real* w, const Real* a, const Real* v_gate,
                              const float* channels, float* v_first, bool is_first, float* steps) {
  const int head = blockIdx.x * heads + blockIdx.y, at = head * HEAD + threadIdx.x;
  const int size = gridDim.x * WIDTH;
  prepare(reinterpret_cast<Step*>(steps)[head],
          {rkv[at], rkv[size + at], rkv[2 * size + at], w[at], a[at], v_gate[at]},
          own_channel(channels), v_first + blockIdx.x * WIDTH, is_first);
}

/// The only part that goes token by token. The state's rows do not depend on each other.
__device__ inline void scan_span(const Step* __restrict__ steps, int count, float4* state,
                                 float* y) {
  constexpr int batch = 8;  // read together, to wait for memory once
  const int index = blockIdx.x * blockDim.x + threadIdx.x, c = index / row_lanes;
  const Step* of_head = steps + c / HEAD;
  float4 own = state[index];
  for (int start = 0; start < count; start += batch) {
    StepShare shares[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i)
      shares[i].read(of_head[min(start + i, count - 1) * heads], c % HEAD);
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      float4 next = own;
      const float output = shares[i].apply(next);
      if (start + i < count) own = next;
      if (start + i < count && index % row_lanes == 0) y[(start + i) * WIDTH + c] = output;
    }
  }
  state[index] = own;
}

/// `starts` has each span's first row, and then -1. The grid's second dimension shares them out.
__global__ void __launch_bounds__(128, 1)
    scan(const float* __restrict__ steps, States states, const long long* lengths,
         const long long* starts, int spans, float* y) {
  for (int span = blockIdx.y; span < spans; span += gridDim.y) {
    const int row = starts[span];
    if (row < 0) return;
    scan_span(reinterpret_cast<const Step*>(steps) + row * heads, lengths[row],
              states.unhinted(row).matrices, y + row * WIDTH);
  }
}

__global__ void finish_steps(const float* steps, const float* y, const Real* gate,
                             const float* channels, Real* out) {
  const int head = blockIdx.x * heads + blockIdx.y, at = head * HEAD + threadIdx.x;
  out[at] = float(gate[at]) * finish(reinterpret_cast<const Step*>(steps)[head], y + head * HEAD,
                                     own_channel(channels));
}

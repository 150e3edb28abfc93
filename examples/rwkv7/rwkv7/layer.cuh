// The arithmetic of an RWKV-7 layer, which decoding and prefill share.
#pragma once

#include "sums.cuh"

constexpr int heads = WIDTH / HEAD;
constexpr int threads = 512;  // of a block that normalises a token

__device__ inline float sigmoid(float x) { return 1 / (1 + __expf(-x)); }
__device__ inline float lerp(float from, float to, float part) { return from + (to - from) * part; }

/// A token's vector, spread over a block's registers.
class Token {
 public:
  __device__ explicit Token(const float* x) {
    each([&](int c, float& value) { value = x[c]; });
  }

  /// Adds `update`, and keeps the sum in `x`.
  __device__ void add(const Real* update, float* x) {
    each([&](int c, float& value) { value += float(update[c]); });
    each([&](int c, float value) { x[c] = value; });
  }

  /// Layer norm. `norm` is the weights, then the biases.
  __device__ void normalise(const float* norm) {
    float sum = 0, squares = 0;
    each([&](int, float value) { sum += value; });
    const float mean = block_sum(sum) / WIDTH;
    each([&](int, float value) { squares += (value - mean) * (value - mean); });
    const float scale = rsqrtf(block_sum(squares) / WIDTH + 1e-5f);
    each([&](int c, float& value) { value = (value - mean) * scale * norm[c] + norm[WIDTH + c]; });
  }

  /// Calls `use(channel, value, the others' values...)` for this thread's channels.
  template <class Use, class... Others>
  __device__ void each(Use use, const Others&... others) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const int c = i * threads + threadIdx.x;
      if (WIDTH % threads == 0 || c < WIDTH) use(c, values_[i], others.values_[i]...);
    }
  }

 private:
  static constexpr int count = (WIDTH + threads - 1) / threads;
  float values_[count];
};

/// One layer's share of a sequence's state.
struct LayerState {
  float shifts[2][WIDTH];  // the last token, as each half of the layer saw it
  float4 matrices[WIDTH * HEAD / 4];
};

/// Leads a kernel to the states through a table on the GPU, so that one CUDA graph serves any.
struct States {
  const long long* addresses;
  int layer;

  __device__ bool has(int row) const { return addresses[row] != 0; }

  __device__ LayerState& operator[](int row) const {
    // Told which memory it is in, the compiler uses quicker instructions.
    return static_cast<LayerState*>(__cvta_global_to_generic(addresses[row]))[layer];
  }

  /// Without that hint, with which NVRTC 13.0 does not finish compiling `scan`.
  __device__ LayerState& unhinted(int row) const {
    return reinterpret_cast<LayerState*>(addresses[row])[layer];
  }
};

/// A layer's parameters for one channel.
struct alignas(16) Channel {
  float w0, a0, v0, k_k, k_a, r_k, norm_weight, norm_bias;
};

/// One channel of one token, as the projections give it.
struct Projected {
  float r, k, v, w, a, v_gate;
};

/// What one token does to one head's state: S = S * decay + (S · a) b + v k. The output is S · r.
struct alignas(16) Step {
  float r[HEAD], decay[HEAD], k[HEAD], v[HEAD], a[HEAD], b[HEAD];
};

// In the next three a block is a head, and each of its first HEAD threads is a channel.

__device__ inline Channel own_channel(const float* channels) {
  return reinterpret_cast<const Channel*>(channels)[blockIdx.y * HEAD + threadIdx.x % HEAD];
}

/// The first layer stores its value in `v_first`, and the others mix that into theirs.
__device__ inline void prepare(Step& step, Projected in, const Channel& p, float* v_first,
                               bool is_first) {
  const int i = threadIdx.x, c = blockIdx.y * HEAD + i;
  const float first = is_first || i >= HEAD ? in.v : v_first[c];
  const float key = i < HEAD ? in.k * p.k_k : 0;
  const float direction = key / fmaxf(sqrtf(block_sum(key * key)), 1e-12f);
  if (i >= HEAD) return;
  const float rate = sigmoid(p.a0 + in.a);
  if (is_first) v_first[c] = in.v;
  step.r[i] = in.r;
  step.decay[i] = __expf(-0.606531f * sigmoid(p.w0 + in.w));
  step.k[i] = in.k * (1 + (rate - 1) * p.k_a);
  step.v[i] = lerp(in.v, first, sigmoid(p.v0 + in.v_gate));
  step.a[i] = -direction;
  step.b[i] = direction * rate;
}

/// Normalises the head's output `y`, and adds the current token's bonus.
__device__ inline float finish(const Step& step, const float* y, const Channel& p) {
  const int i = threadIdx.x % HEAD;
  const float share = threadIdx.x < HEAD;
  const float centred = y[i] - block_sum(share * y[i]) / HEAD;
  const float scale = rsqrtf(block_sum(share * centred * centred) / HEAD + 64e-5f);
  const float bonus = block_sum(share * step.r[i] * step.k[i] * p.r_k);
  return centred * scale * p.norm_weight + p.norm_bias + bonus * step.v[i];
}

/// A row of the state is spread over this many threads, with four columns each.
constexpr int row_lanes = HEAD / 4;

/// One thread's share of a step.
struct StepShare {
  float4 r, decay, k, a, b;
  float v;

  __device__ void read(const Step& step, int row) {
    const auto own = [](const float* all) {
      return reinterpret_cast<const float4*>(all)[threadIdx.x % row_lanes];
    };
    *this = {own(step.r), own(step.decay), own(step.k), own(step.a), own(step.b), step.v[row]};
  }

  /// Updates the row, and returns its output.
  __device__ float apply(float4& s) const {
    const float removed = lane_sum<row_lanes>(s.x * a.x + s.y * a.y + s.z * a.z + s.w * a.w);
    s = {s.x * decay.x + v * k.x + removed * b.x, s.y * decay.y + v * k.y + removed * b.y,
         s.z * decay.z + v * k.z + removed * b.z, s.w * decay.w + v * k.w + removed * b.w};
    return lane_sum<row_lanes>(s.x * r.x + s.y * r.y + s.z * r.z + s.w * r.w);
  }
};

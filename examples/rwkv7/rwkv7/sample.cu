// Draws each sequence's next token, with no sort.
#include "sums.cuh"

constexpr int samplers = 1024;

/// As `Sampling` in sequence.py has them.
struct Settings {
  float temperature, top_p, top_k, presence, frequency, decay;
};

struct Choice {
  float value;
  int token;
};

/// The block's highest, and of equal ones the first.
__device__ Choice best_of_block(Choice own) {
  __shared__ Choice of_warp[32];
  const auto best_of_warp = [&] {
    for (int step = 16; step > 0; step /= 2) {
      const Choice other{__shfl_xor_sync(~0U, own.value, step),
                         __shfl_xor_sync(~0U, own.token, step)};
      if (other.value > own.value || (other.value == own.value && other.token < own.token))
        own = other;
    }
  };
  best_of_warp();
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = own;
  __syncthreads();
  own = of_warp[threadIdx.x % 32];
  best_of_warp();
  return own;
}

/// SplitMix64's output function.
__device__ unsigned long long scramble(unsigned long long bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// With this added to each, the highest score is a draw from their softmax.
__device__ float gumbel_noise(unsigned long long key, int token) {
  const float uniform = ((scramble(key + token * 0x9e3779b97f4a7c15) >> 32) + 0.5f) * 0x1p-32f;
  return -__logf(-log1pf(-fminf(uniform, 1 - 0x1p-24f)));
}

/// Calls `use(token, read(token))` for this thread's tokens. It reads ahead, to wait less.
template <class Read, class Use>
__device__ void each_token(Read read, Use use) {
  constexpr int ahead = 4;
  for (int first = threadIdx.x; first < WORDS; first += ahead * samplers) {
    decltype(read(0)) values[ahead];
#pragma unroll
    for (int i = 0; i < ahead; ++i) values[i] = read(min(first + i * samplers, WORDS - 1));
#pragma unroll
    for (int i = 0; i < ahead; ++i) {
      if (const int token = first + i * samplers; token < WORDS) use(token, values[i]);
    }
  }
}

/// A block for each row. `draws` has each one's seed and step, so its tokens depend on no other
/// row. `counts` has how often it has drawn each token, and `scores` is scratch.
__global__ void __launch_bounds__(samplers, 2)
    sample(const float* __restrict__ logits, const long long* states, const Settings* settings,
           long long* draws, float* __restrict__ counts, float* __restrict__ scores,
           long long* tokens) {
  const size_t row = blockIdx.x;
  if (states[row] == 0) return;
  const Settings own = settings[row];
  unsigned long long key = scramble(scramble(draws[2 * row]) + draws[2 * row + 1]);
  logits += row * WORDS, counts += row * WORDS, scores += row * WORDS;
  const auto score_of = [&](int token) { return scores[token]; };

  const bool penalises = own.presence != 0 || own.frequency != 0;
  Choice best{-INFINITY, 0};
  const auto inputs_of = [&](int token) {
    return float2{logits[token], penalises ? counts[token] : 0};
  };
  each_token(inputs_of, [&](int token, float2 inputs) {
    auto [score, count] = inputs;
    if (count > 0) {
      score -= own.presence + own.frequency * count;
      counts[token] = fmaxf(count * own.decay, 1e-30f);
    }
    scores[token] = score;
    if (score > best.value) best = {score, token};
  });
  best = best_of_block(best);
  const float highest = best.value, sharpness = 1 / own.temperature;

  // A draw stands if the tokens ahead of it are few and light enough. Otherwise the next is from
  // just those, so each round leaves about half of the weight.
  for (Choice last{-INFINITY, WORDS}; own.temperature > 0 && own.top_k != 1; key = scramble(key)) {
    const auto is_ahead = [&](int token, float score) {
      return score > last.value || (score == last.value && token < last.token);
    };
    Choice drawn{-INFINITY, best.token};
    each_token(score_of, [&](int token, float score) {
      if (!is_ahead(token, score)) return;
      const float value = (score - highest) * sharpness + gumbel_noise(key, token);
      if (value > drawn.value) drawn = {value, token};
    });
    last.token = best_of_block(drawn).token;
    last.value = scores[last.token];
    float all = 0, weight = 0, count = 0;
    each_token(score_of, [&](int token, float score) {
      const float chance = __expf((score - highest) * sharpness);
      all += chance;
      if (is_ahead(token, score)) weight += chance, ++count;
    });
    all = block_sum(all), weight = block_sum(weight), count = block_sum(count);
    if (count == 0 || ((own.top_k == 0 || count < own.top_k) && !(weight > own.top_p * all))) {
      best = last;
      break;
    }
  }
  if (threadIdx.x != 0) return;
  tokens[row] = best.token;
  counts[best.token] += 1;
  ++draws[2 * row + 1];
}

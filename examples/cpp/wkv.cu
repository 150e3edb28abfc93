// RWKV-4's attention, one thread a channel: y[t] is the mean of v[0..t], weighted by exp(k), where
// earlier steps fade by exp(decay) each and the current one gains exp(bonus).
__global__ void wkv(int steps, const float* decay, const float* bonus, const float* k,
                    const float* v, float* y) {
  const int channel = threadIdx.x;
  // The sums are kept divided by exp(scale), so that they cannot overflow.
  float total = 0, weight = 0, scale = -1e30f;
  for (int at = channel; at < steps * CHANNELS; at += CHANNELS) {
    const float now = bonus[channel] + k[at];
    float most = fmaxf(scale, now);
    y[at] = (expf(scale - most) * total + expf(now - most) * v[at]) /
            (expf(scale - most) * weight + expf(now - most));
    scale += decay[channel];
    most = fmaxf(scale, k[at]);
    total = expf(scale - most) * total + expf(k[at] - most) * v[at];
    weight = expf(scale - most) * weight + expf(k[at] - most);
    scale = most;
  }
}

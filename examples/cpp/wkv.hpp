// Loading the kernel, and checking its result against the definition.
#pragma once

#include <cmath>
#include <cstdio>
#include <cubinet/cubinet.hpp>

inline constexpr int steps = 32;
inline constexpr int channels = 64;

inline cubinet::Kernel load_wkv() {
  return cubinet::load_kernel(WKV_SOURCE, "wkv",
                              {.defines = {{"CHANNELS", std::to_string(channels)}}});
}

/// Prints how many values are right, and returns the program's exit status.
inline int check_wkv(const float* decay, const float* bonus, const float* k, const float* v,
                     const float* y) {
  int right = 0;
  for (int at = 0; at < steps * channels; ++at) {
    const int channel = at % channels;
    double weight = std::exp(double{bonus[channel]} + k[at]);
    double total = weight * v[at];
    for (int past = at - channels, age = 0; past >= 0; past -= channels, ++age) {
      const double share = std::exp(age * double{decay[channel]} + k[past]);
      total += share * v[past];
      weight += share;
    }
    right += std::abs(y[at] - total / weight) < 1e-4 ? 1 : 0;
  }
  std::printf("%d of %d values are right\n", right, steps * channels);
  return right == steps * channels ? 0 : 1;
}

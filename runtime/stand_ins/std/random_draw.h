// How host code has the host's library draw from a distribution. Both NVRTC and the host compiler
// read this file.
#pragma once

namespace cubinet_abi {

enum class Drawn : int {  // NOLINT(performance-enum-size): its size is part of the format
  uniform_int,            ///< from 0 to `count`
  uniform_real,
  bernoulli,
  normal,
  lognormal,
  exponential,
  gamma,
  poisson,
  binomial,  ///< of `count` trials
  geometric,
  discrete,  ///< `items` has `count` weights
  shuffle,   ///< `items` has `count` indices
};

struct Draw {
  Drawn kind;
  bool is_float;
  bool has_state;
  double first;
  double second;
  unsigned long long count;
  void* items;
  unsigned long long state[32];  ///< the host's own distribution
};

}  // namespace cubinet_abi

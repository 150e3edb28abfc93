// The distributions of <random> are the host's own, so that a seed gives the numbers of a native
// build. Their engine is host code's.
#include <bit>
#include <random>

#include "runtime/host/invocation.hpp"
#include "runtime/stand_ins/std/random_draw.h"

namespace cubinet::detail::host {
namespace {

using cubinet_abi::Draw;

template <std::uint64_t Least, std::uint64_t Most>
struct LentEngine {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return Least; }
  static constexpr result_type max() { return Most; }
  result_type operator()() const { return call.call(next, {&object, 1}); }

  Invocation& call;
  const Function& next;
  std::uint64_t object;
};

/// Some keep a second value from one draw to the next.
template <class Distribution, class Engine, class... Parameters>
std::uint64_t draw_from(Draw& draw, Engine& engine, Parameters... parameters) {
  static_assert(sizeof(Distribution) <= sizeof draw.state);
  if (!std::exchange(draw.has_state, true)) new (draw.state) Distribution(parameters...);
  const auto value = (*std::launder(reinterpret_cast<Distribution*>(draw.state)))(engine);
  if constexpr (std::is_floating_point_v<decltype(value)>) {
    return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  } else {
    return value;
  }
}

template <class Real, class Engine>
std::uint64_t draw_real(Draw& draw, Engine& engine) {
  const auto a = static_cast<Real>(draw.first);
  const auto b = static_cast<Real>(draw.second);
  using enum cubinet_abi::Drawn;
  switch (draw.kind) {
    case uniform_real: return draw_from<std::uniform_real_distribution<Real>>(draw, engine, a, b);
    case normal: return draw_from<std::normal_distribution<Real>>(draw, engine, a, b);
    case lognormal: return draw_from<std::lognormal_distribution<Real>>(draw, engine, a, b);
    case exponential: return draw_from<std::exponential_distribution<Real>>(draw, engine, a);
    default: return draw_from<std::gamma_distribution<Real>>(draw, engine, a, b);
  }
}

template <class Engine>
std::uint64_t draw_with(Draw& draw, Engine engine) {
  using Count = std::int64_t;
  const double a = draw.first;
  using enum cubinet_abi::Drawn;
  switch (draw.kind) {
    case uniform_int: return std::uniform_int_distribution<std::uint64_t>(0, draw.count)(engine);
    case bernoulli: return draw_from<std::bernoulli_distribution>(draw, engine, a);
    case poisson: return draw_from<std::poisson_distribution<Count>>(draw, engine, a);
    case geometric: return draw_from<std::geometric_distribution<Count>>(draw, engine, a);
    case binomial:
      return draw_from<std::binomial_distribution<Count>>(draw, engine,
                                                          static_cast<Count>(draw.count), a);
    case discrete: {
      const auto* weights = static_cast<const double*>(draw.items);
      return std::discrete_distribution<std::uint64_t>(weights, weights + draw.count)(engine);
    }
    case shuffle: {
      auto* indices = static_cast<std::uint64_t*>(draw.items);
      std::shuffle(indices, indices + draw.count, engine);
      return 0;
    }
    default:
      return draw.is_float ? draw_real<float>(draw, engine) : draw_real<double>(draw, engine);
  }
}

/// stand_ins/std/random.h allows only these three ranges.
std::uint64_t draw_number(Invocation& call, Draw* draw, std::uint64_t next, std::uint64_t object,
                          std::uint64_t most) {
  const Function& function = call.program().function_at(next);
  if (most == UINT32_MAX)
    return draw_with(*draw, LentEngine<0, UINT32_MAX>{call, function, object});
  if (most == UINT64_MAX)
    return draw_with(*draw, LentEngine<0, UINT64_MAX>{call, function, object});
  return draw_with(*draw, LentEngine<1, INT32_MAX - 1>{call, function, object});
}

}  // namespace

NativeTable random_natives() {
  return {{"cubinet_draw", native<draw_number>},
          {"cubinet_entropy", native<[](Invocation&) { return std::random_device()(); }>}};
}

}  // namespace cubinet::detail::host

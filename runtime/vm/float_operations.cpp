#include <array>
#include <cfenv>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

#include "runtime/base/platform/host.hpp"
#include "runtime/base/small_floats.hpp"
#include "runtime/vm/operations.hpp"

namespace cubinet::detail::glue {
namespace {

/// Values that are computed under it pass through `volatile`, so that they stay under it.
class RoundingScope {
 public:
  explicit RoundingScope(std::uint32_t flags) {
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    std::fesetround(modes[flags & flag::rounding]);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope() { std::fesetround(previous_); }

 private:
  int previous_ = std::fegetround();
};

template <class T>
T flushed(T value, std::uint32_t flags) {
  const bool flush =
      (flags & flag::flush_subnormals) != 0 && std::fpclassify(value) == FP_SUBNORMAL;
  return flush ? std::copysign(T{0}, value) : value;
}

template <class T>
T finished(T value, std::uint32_t flags) {
  if ((flags & flag::saturate) != 0) return value > 0 ? std::min(value, T{1}) : T{0};
  return flushed(value, flags);
}

/// The slow form, for an instruction with a rounding mode, `.ftz` or `.sat`.
template <class T, auto Compute>
const Instruction* apply_with_flags(const Instruction* self, Frame frame) {
  constexpr std::size_t inputs = inputs_of(Compute);
  const RoundingScope rounding(self->flags);
  const volatile T a = flushed(read<T>(frame, self->a), self->flags);
  const volatile T b = inputs > 1 ? flushed(read<T>(frame, self->b), self->flags) : 0;
  const volatile T c = inputs > 2 ? flushed(read<T>(frame, self->c), self->flags) : 0;
  const volatile auto result = [&] {
    if constexpr (inputs == 1) return Compute(a);
    if constexpr (inputs == 2) return Compute(a, b);
    if constexpr (inputs == 3) return Compute(a, b, c);
  }();
  if constexpr (std::is_same_v<decltype(result), const volatile bool>) {
    set_register<bool>(frame, self->out, result);
  } else {
    set_register(frame, self->out, finished<T>(result, self->flags));
  }
  return self + 1;
}

template <class T>
struct Real {
  template <class Combine>
  static T combine(T a, T b) {
    return Combine{}(a, b);
  }
  template <class Compare, bool IfUnordered>
  static bool compare(T a, T b) {
    return std::isunordered(a, b) ? IfUnordered : Compare{}(a, b);
  }
  static bool unordered(T a, T b) { return std::isunordered(a, b); }
  static bool ordered(T a, T b) { return !std::isunordered(a, b); }
  static bool finite(T a) { return std::isfinite(a); }
  static bool infinite(T a) { return std::isinf(a); }
  static bool not_a_number(T a) { return std::isnan(a); }
  static bool number(T a) { return !std::isnan(a); }

  static T fused(T a, T b, T c) { return std::fma(a, b, c); }
  static T negated(T a) { return -a; }
  static T absolute(T a) { return std::fabs(a); }
  static T least(T a, T b) { return std::fmin(a, b); }
  static T most(T a, T b) { return std::fmax(a, b); }
  static T least_or_nan(T a, T b) { return unordered(a, b) ? a + b : least(a, b); }
  static T most_or_nan(T a, T b) { return unordered(a, b) ? a + b : most(a, b); }
  static T with_sign(T sign, T magnitude) { return std::copysign(magnitude, sign); }
  static T reciprocal(T a) { return 1 / a; }
  static T root(T a) { return std::sqrt(a); }
  static T reciprocal_root(T a) { return 1 / std::sqrt(a); }
  static T power_of_two(T a) { return std::exp2(a); }
  static T logarithm(T a) { return std::log2(a); }
  static T sine(T a) { return std::sin(a); }
  static T cosine(T a) { return std::cos(a); }
  static T hyperbolic_tangent(T a) { return std::tanh(a); }
};

struct Forms {
  Operation plain;
  Handler with_flags;
};

template <class T, auto Compute>
constexpr Forms forms{{apply<Compute>, inputs_of(Compute)}, apply_with_flags<T, Compute>};

template <class T>
Operation look_up_float(std::string_view name, std::uint32_t flags) {
  using R = Real<T>;
  static const auto& table = *new std::map<std::string_view, Forms>{
      {"add", forms<T, R::template combine<std::plus<>>>},
      {"sub", forms<T, R::template combine<std::minus<>>>},
      {"mul", forms<T, R::template combine<std::multiplies<>>>},
      {"div", forms<T, R::template combine<std::divides<>>>},
      {"fma", forms<T, R::fused>},
      {"mad", forms<T, R::fused>},
      {"neg", forms<T, R::negated>},
      {"abs", forms<T, R::absolute>},
      {"min", forms<T, R::least>},
      {"max", forms<T, R::most>},
      {"min.NaN", forms<T, R::least_or_nan>},
      {"max.NaN", forms<T, R::most_or_nan>},
      {"copysign", forms<T, R::with_sign>},
      {"rcp", forms<T, R::reciprocal>},
      {"sqrt", forms<T, R::root>},
      {"rsqrt", forms<T, R::reciprocal_root>},
      {"ex2", forms<T, R::power_of_two>},
      {"lg2", forms<T, R::logarithm>},
      {"sin", forms<T, R::sine>},
      {"cos", forms<T, R::cosine>},
      {"tanh", forms<T, R::hyperbolic_tangent>},
      {"testp.finite", forms<T, R::finite>},
      {"testp.infinite", forms<T, R::infinite>},
      {"testp.number", forms<T, R::number>},
      {"testp.notanumber", forms<T, R::not_a_number>},
      {"setp.num", forms<T, R::ordered>},
      {"setp.nan", forms<T, R::unordered>},
      {"setp.eq", forms<T, R::template compare<std::equal_to<>, false>>},
      {"setp.ne", forms<T, R::template compare<std::not_equal_to<>, false>>},
      {"setp.lt", forms<T, R::template compare<std::less<>, false>>},
      {"setp.le", forms<T, R::template compare<std::less_equal<>, false>>},
      {"setp.gt", forms<T, R::template compare<std::greater<>, false>>},
      {"setp.ge", forms<T, R::template compare<std::greater_equal<>, false>>},
      {"setp.equ", forms<T, R::template compare<std::equal_to<>, true>>},
      {"setp.neu", forms<T, R::template compare<std::not_equal_to<>, true>>},
      {"setp.ltu", forms<T, R::template compare<std::less<>, true>>},
      {"setp.leu", forms<T, R::template compare<std::less_equal<>, true>>},
      {"setp.gtu", forms<T, R::template compare<std::greater<>, true>>},
      {"setp.geu", forms<T, R::template compare<std::greater_equal<>, true>>},
  };
  const auto found = table.find(name);
  if (found == table.end()) return {};
  return {flags == 0 ? found->second.plain.handler : found->second.with_flags,
          found->second.plain.inputs};
}

template <class T>
T whole(T value, std::uint32_t flags) {
  switch (flags & flag::rounding) {
    case flag::toward_zero: return std::trunc(value);
    case flag::downward: return std::floor(value);
    case flag::upward: return std::ceil(value);
    default: return std::nearbyint(value);
  }
}

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);
}

/// C++ leaves open a number that does not fit. A GPU or an Arm processor gives the nearest that
/// does. An x86 has only signed conversions to 32 and 64 bits, and they give the lowest.
template <class To, class From>
To converted_as_on_x86(From value) {
  using Step = std::conditional_t<std::in_range<std::int32_t>(std::numeric_limits<To>::max()),
                                  std::int32_t, std::int64_t>;
  constexpr Step lowest = std::numeric_limits<Step>::min();
  constexpr From limit = -static_cast<From>(lowest);
  const auto step = [](From each) {
    return each >= -limit && each < limit ? static_cast<Step>(each) : lowest;
  };
  if (std::is_same_v<To, std::uint64_t> && value >= limit)
    return static_cast<To>(step(value - limit) ^ lowest);
  return static_cast<To>(step(value));
}

template <class To, class From>
const Instruction* convert_with_flags(const Instruction* self, Frame frame) {
  using Limits = std::numeric_limits<To>;
  auto value = read<From>(frame, self->a);
  if constexpr (std::is_floating_point_v<From>) {
    value = flushed(value, std::is_same_v<From, float> ? self->flags : 0);
    if ((self->flags & flag::to_integer) != 0) value = whole(value, self->flags);
  }
  To result{};
  if constexpr (std::is_floating_point_v<To>) {
    const RoundingScope rounding(self->flags);
    const volatile From held = value;
    const volatile To converted = static_cast<To>(held);
    result = finished<To>(converted, self->flags);
  } else if constexpr (std::is_floating_point_v<From>) {
    if (host_processor == "x86_64" && (self->flags & flag::saturate) == 0) {
      result = converted_as_on_x86<To>(value);
    } else if (value <= static_cast<From>(Limits::min())) {
      result = Limits::min();
    } else if (!std::isnan(value)) {
      result = value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
    }
  } else {
    result = std::in_range<To>(value) ? static_cast<To>(value)
             : value > 0              ? Limits::max()
                                      : Limits::min();
  }
  set_register(frame, self->out, result);
  return self + 1;
}

template <class Visit>
Handler with_type(Type type, Visit visit) {
  if (type == Type::f32) return visit(float{});
  return type == Type::f64 ? visit(double{}) : with_integer_type(type, visit);
}

}  // namespace

Operation find_float_operation(std::string_view name, Type type, std::uint32_t flags) {
  return type == Type::f32 ? look_up_float<float>(name, flags) : look_up_float<double>(name, flags);
}

Handler find_conversion(Type to, Type from, std::uint32_t flags) {
  if (is_half(to) || is_half(from)) {
    if (flags != 0 || (to != Type::f64 && from != Type::f64)) return nullptr;
    if (from == Type::f64)
      return to == Type::f16 ? apply<Float16::from_double> : apply<BFloat16::from_double>;
    return from == Type::f16 ? apply<Float16::to_double> : apply<BFloat16::to_double>;
  }
  return with_type(to, [&]<class To>(To) {
    return with_type(from, [&]<class From>(From) -> Handler {
      if constexpr (std::is_floating_point_v<To> || !std::is_floating_point_v<From>) {
        if (flags == 0) return apply<cast<To, From>>;
      }
      return convert_with_flags<To, From>;
    });
  });
}

}  // namespace cubinet::detail::glue

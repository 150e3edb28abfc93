#include <array>
#include <cfenv>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "runtime/base/platform/host.hpp"
#include "runtime/base/small_floats.hpp"
#include "runtime/vm/operations.hpp"

namespace cubinet::detail::vm {
namespace {

namespace flag = ir::flag;

/// Values that are computed under it pass through `volatile`, so that they stay under it.
class RoundingScope {
 public:
  explicit RoundingScope(std::uint8_t flags) {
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
T flushed(T value, std::uint8_t flags) {
  const bool flush =
      (flags & flag::flush_subnormals) != 0 && std::fpclassify(value) == FP_SUBNORMAL;
  return flush ? std::copysign(T{0}, value) : value;
}

template <class T>
T finished(T value, std::uint8_t flags) {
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

template <class T, auto Compute>
Handler form_of(std::uint8_t flags) {
  return flags == 0 ? apply<Compute> : apply_with_flags<T, Compute>;
}

template <class T>
Handler real_handler_for(Op op, std::uint8_t flags) {
  using R = Real<T>;
  switch (op) {
    case Op::add: return form_of<T, R::template combine<std::plus<>>>(flags);
    case Op::subtract: return form_of<T, R::template combine<std::minus<>>>(flags);
    case Op::multiply: return form_of<T, R::template combine<std::multiplies<>>>(flags);
    case Op::divide: return form_of<T, R::template combine<std::divides<>>>(flags);
    case Op::multiply_add: return form_of<T, R::fused>(flags);
    case Op::negate: return form_of<T, R::negated>(flags);
    case Op::absolute: return form_of<T, R::absolute>(flags);
    case Op::least: return form_of<T, R::least>(flags);
    case Op::most: return form_of<T, R::most>(flags);
    case Op::least_or_nan: return form_of<T, R::least_or_nan>(flags);
    case Op::most_or_nan: return form_of<T, R::most_or_nan>(flags);
    case Op::copy_sign: return form_of<T, R::with_sign>(flags);
    case Op::reciprocal: return form_of<T, R::reciprocal>(flags);
    case Op::root: return form_of<T, R::root>(flags);
    case Op::reciprocal_root: return form_of<T, R::reciprocal_root>(flags);
    case Op::power_of_two: return form_of<T, R::power_of_two>(flags);
    case Op::logarithm: return form_of<T, R::logarithm>(flags);
    case Op::sine: return form_of<T, R::sine>(flags);
    case Op::cosine: return form_of<T, R::cosine>(flags);
    case Op::hyperbolic_tangent: return form_of<T, R::hyperbolic_tangent>(flags);
    case Op::is_finite: return form_of<T, R::finite>(flags);
    case Op::is_infinite: return form_of<T, R::infinite>(flags);
    case Op::is_number: return form_of<T, R::number>(flags);
    case Op::is_nan: return form_of<T, R::not_a_number>(flags);
    case Op::ordered: return form_of<T, R::ordered>(flags);
    case Op::unordered: return form_of<T, R::unordered>(flags);
    case Op::equal: return form_of<T, R::template compare<std::equal_to<>, false>>(flags);
    case Op::unequal: return form_of<T, R::template compare<std::not_equal_to<>, false>>(flags);
    case Op::less: return form_of<T, R::template compare<std::less<>, false>>(flags);
    case Op::less_or_equal: return form_of<T, R::template compare<std::less_equal<>, false>>(flags);
    case Op::greater: return form_of<T, R::template compare<std::greater<>, false>>(flags);
    case Op::greater_or_equal:
      return form_of<T, R::template compare<std::greater_equal<>, false>>(flags);
    case Op::equal_or_nan: return form_of<T, R::template compare<std::equal_to<>, true>>(flags);
    case Op::unequal_or_nan:
      return form_of<T, R::template compare<std::not_equal_to<>, true>>(flags);
    case Op::less_or_nan: return form_of<T, R::template compare<std::less<>, true>>(flags);
    case Op::less_or_equal_or_nan:
      return form_of<T, R::template compare<std::less_equal<>, true>>(flags);
    case Op::greater_or_nan: return form_of<T, R::template compare<std::greater<>, true>>(flags);
    case Op::greater_or_equal_or_nan:
      return form_of<T, R::template compare<std::greater_equal<>, true>>(flags);
    default: return nullptr;
  }
}

template <class T>
T whole(T value, std::uint8_t flags) {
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

Handler real_handler(Op op, Type type, std::uint8_t flags) {
  return type == Type::f32 ? real_handler_for<float>(op, flags)
                           : real_handler_for<double>(op, flags);
}

Handler conversion_handler(Type to, Type from, std::uint8_t flags) {
  if (is_half(to) || is_half(from)) {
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

}  // namespace cubinet::detail::vm

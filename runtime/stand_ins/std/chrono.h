#pragma once

#include <cubinet/libc/functions.h>
#include <cubinet/std/limits.h>
#include <cubinet/std/numeric.h>

namespace std {

template <intmax_t numerator, intmax_t denominator = 1>
struct ratio {
  static constexpr intmax_t num =
      (denominator < 0 ? -numerator : numerator) / std::gcd(numerator, denominator);
  static constexpr intmax_t den =
      (denominator < 0 ? -denominator : denominator) / std::gcd(numerator, denominator);
  using type = ratio<num, den>;
};
using nano = ratio<1, 1000000000>;
using micro = ratio<1, 1000000>;
using milli = ratio<1, 1000>;
using centi = ratio<1, 100>;
using deci = ratio<1, 10>;
using kilo = ratio<1000>;
using mega = ratio<1000000>;
using giga = ratio<1000000000>;

template <class Left, class Right, intmax_t above = std::gcd(Left::num, Right::num),
          intmax_t below = std::gcd(Left::den, Right::den)>
using ratio_divide = typename ratio<Left::num / above*(Right::den / below),
                                    Left::den / below*(Right::num / above)>::type;

template <class Left, class Right>
using ratio_multiply = ratio_divide<Left, ratio<Right::den, Right::num>>;

namespace chrono {
template <class Count, class Period = ratio<1>>
class duration;
}

template <class Count, class Period, class OtherCount, class OtherPeriod>
struct common_type<chrono::duration<Count, Period>, chrono::duration<OtherCount, OtherPeriod>>
    : type_identity<chrono::duration<common_type_t<Count, OtherCount>,
                                     ratio<std::gcd(Period::num, OtherPeriod::num),
                                           std::lcm(Period::den, OtherPeriod::den)>>> {};

namespace chrono {

template <class Result, class Count, class Period>
constexpr Result duration_cast(const duration<Count, Period>& given) {
  using Scale = ratio_divide<Period, typename Result::period>;
  using Wide = common_type_t<typename Result::rep, Count, intmax_t>;
  using Narrow = typename Result::rep;
  if constexpr (Scale::num == 1 && Scale::den == 1)
    return Result(Narrow(given.count()));
  else
    return Result(Narrow(Wide(given.count()) * Wide(Scale::num) / Wide(Scale::den)));
}

template <class Count, class Period>
class duration {
 public:
  using rep = Count;
  using period = typename Period::type;

  constexpr duration() : ticks_() {}
  template <class Given, enable_if_t<is_convertible_v<const Given&, Count>, int> = 0>
  constexpr explicit duration(const Given& ticks) : ticks_(Count(ticks)) {}
  template <class Given, class Its>
  constexpr duration(const duration<Given, Its>& other)
      : ticks_(chrono::duration_cast<duration>(other).count()) {}

  constexpr Count count() const { return ticks_; }
  static constexpr duration zero() { return duration(0); }
  static constexpr duration min() { return duration(numeric_limits<Count>::lowest()); }
  static constexpr duration max() { return duration(numeric_limits<Count>::max()); }
  constexpr duration operator-() const { return duration(-ticks_); }
  constexpr duration& operator+=(const duration& other) { return ticks_ += other.ticks_, *this; }
  constexpr duration& operator-=(const duration& other) { return ticks_ -= other.ticks_, *this; }
  constexpr duration& operator*=(const Count& factor) { return ticks_ *= factor, *this; }
  constexpr duration& operator/=(const Count& divisor) { return ticks_ /= divisor, *this; }

 private:
  Count ticks_;
};
using nanoseconds = duration<int64_t, nano>;
using microseconds = duration<int64_t, micro>;
using milliseconds = duration<int64_t, milli>;
using seconds = duration<int64_t>;
using minutes = duration<int64_t, ratio<60>>;
using hours = duration<int64_t, ratio<3600>>;

template <class Clock, class Duration = typename Clock::duration>
class time_point {
 public:
  using duration = Duration;
  constexpr time_point() : since_(0) {}
  constexpr explicit time_point(const Duration& since) : since_(since) {}
  constexpr Duration time_since_epoch() const { return since_; }

 private:
  Duration since_;
};

// `Result` may name `Common`, in whose ticks the two meet.
#define __CUBINET_DURATIONS(operation, Result)                                                \
  template <class Count, class Period, class OtherCount, class OtherPeriod>                   \
  constexpr auto operator operation(const duration<Count, Period>& left,                      \
                                    const duration<OtherCount, OtherPeriod>& right) {         \
    using Common = common_type_t<duration<Count, Period>, duration<OtherCount, OtherPeriod>>; \
    return Result(Common(left).count() operation Common(right).count());                      \
  }
#define __CUBINET_TIMES(operation, Result)                                   \
  __CUBINET_DURATIONS(operation, Result)                                     \
  template <class Clock, class Left, class Right>                            \
  constexpr auto operator operation(const time_point<Clock, Left>& left,     \
                                    const time_point<Clock, Right>& right) { \
    return left.time_since_epoch() operation right.time_since_epoch();       \
  }
__CUBINET_DURATIONS(+, Common)
__CUBINET_DURATIONS(/, typename Common::rep)
__CUBINET_TIMES(-, Common)
__CUBINET_TIMES(==, bool)
__CUBINET_TIMES(!=, bool)
__CUBINET_TIMES(<, bool)
__CUBINET_TIMES(>, bool)
__CUBINET_TIMES(<=, bool)
__CUBINET_TIMES(>=, bool)

template <class Count, class Period, class Factor, enable_if_t<is_arithmetic_v<Factor>, int> = 0>
constexpr auto operator*(const duration<Count, Period>& time, Factor factor) {
  return duration<common_type_t<Count, Factor>, Period>(time.count() * factor);
}
template <class Count, class Period, class Factor, enable_if_t<is_arithmetic_v<Factor>, int> = 0>
constexpr auto operator*(Factor factor, const duration<Count, Period>& time) {
  return time * factor;
}
template <class Count, class Period, class Factor, enable_if_t<is_arithmetic_v<Factor>, int> = 0>
constexpr auto operator/(const duration<Count, Period>& time, Factor divisor) {
  return duration<common_type_t<Count, Factor>, Period>(time.count() / divisor);
}
template <class Clock, class Since, class Count, class Period>
constexpr auto operator+(const time_point<Clock, Since>& time,
                         const duration<Count, Period>& more) {
  const auto since = time.time_since_epoch() + more;
  return time_point<Clock, remove_const_t<decltype(since)>>(since);
}
template <class Clock, class Since, class Count, class Period>
constexpr auto operator-(const time_point<Clock, Since>& time,
                         const duration<Count, Period>& less) {
  return time + -less;
}

template <class Result, class Count, class Period>
constexpr Result floor(const duration<Count, Period>& time) {
  const Result cut = chrono::duration_cast<Result>(time);
  return cut > time ? cut - Result(1) : cut;
}
template <class Result, class Count, class Period>
constexpr Result ceil(const duration<Count, Period>& time) {
  return -chrono::floor<Result>(-time);
}
template <class Result, class Count, class Period>
constexpr Result round(const duration<Count, Period>& time) {
  const Result below = chrono::floor<Result>(time), above = below + Result(1);
  return time - below < above - time || (time - below == above - time && below.count() % 2 == 0)
             ? below
             : above;
}
template <class Count, class Period>
constexpr duration<Count, Period> abs(duration<Count, Period> time) {
  return time.count() < 0 ? -time : time;
}
template <class Result, class Clock, class Since>
constexpr time_point<Clock, Result> time_point_cast(const time_point<Clock, Since>& time) {
  return time_point<Clock, Result>(chrono::duration_cast<Result>(time.time_since_epoch()));
}

template <bool is_system>
struct __clock {
  using duration = nanoseconds;
  using rep = duration::rep;
  using period = duration::period;
  using time_point = chrono::time_point<__clock, nanoseconds>;
  static constexpr bool is_steady = !is_system;
  static time_point now() noexcept { return time_point(nanoseconds(cubinet_now(is_system))); }
  static time_t to_time_t(const time_point& time) {
    return seconds(time.time_since_epoch()).count();
  }
};
using steady_clock = __clock<false>;
using system_clock = __clock<true>;
using high_resolution_clock = system_clock;

}  // namespace chrono

#pragma nv_diag_suppress 2506
inline namespace literals {
inline namespace chrono_literals {
#define __CUBINET_TIME_LITERAL(suffix, Unit)                            \
  constexpr chrono::Unit operator""##suffix(unsigned long long count) { \
    return chrono::Unit(count);                                         \
  }
__CUBINET_TIME_LITERAL(ns, nanoseconds)
__CUBINET_TIME_LITERAL(us, microseconds)
__CUBINET_TIME_LITERAL(ms, milliseconds)
__CUBINET_TIME_LITERAL(s, seconds)
__CUBINET_TIME_LITERAL(min, minutes)
__CUBINET_TIME_LITERAL(h, hours)
}  // namespace chrono_literals
}  // namespace literals
namespace chrono {
using namespace chrono_literals;
}
}  // namespace std

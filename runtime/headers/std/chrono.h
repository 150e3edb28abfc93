// Enough to time a stretch of host code.
#pragma once

#include <cubinet/libc/functions.h>
#include <cubinet/std/utility.h>

namespace std {

template <intmax_t numerator, intmax_t denominator = 1>
struct ratio {
  static constexpr intmax_t num = numerator;
  static constexpr intmax_t den = denominator;
};
using nano = ratio<1, 1000000000>;
using micro = ratio<1, 1000000>;
using milli = ratio<1, 1000>;

namespace chrono {

template <class Count, class Period = ratio<1>>
class duration {
 public:
  constexpr explicit duration(Count ticks = 0) : ticks_(ticks) {}
  template <class OtherCount, class OtherPeriod>
  constexpr duration(duration<OtherCount, OtherPeriod> other) : ticks_() {
    constexpr intmax_t up = OtherPeriod::num * Period::den, down = OtherPeriod::den * Period::num;
    const common_type_t<Count, OtherCount, intmax_t> given = other.count();
    ticks_ = Count(up >= down ? given * (up / down) : given / (down / (up < down ? up : down)));
  }
  constexpr Count count() const { return ticks_; }
  constexpr duration& operator+=(duration other) { return ticks_ += other.ticks_, *this; }

 private:
  Count ticks_;
};
using nanoseconds = duration<int64_t, nano>;
using microseconds = duration<int64_t, micro>;
using milliseconds = duration<int64_t, milli>;
using seconds = duration<int64_t>;

template <class Result, class Count, class Period>
constexpr Result duration_cast(duration<Count, Period> given) {
  return Result(given);
}

template <class Clock>
struct time_point {
  nanoseconds time_since_epoch() const { return nanoseconds(ticks); }
  nanoseconds operator-(time_point other) const { return nanoseconds(ticks - other.ticks); }
  int64_t ticks = 0;
};

template <bool is_system>
struct __clock {
  using time_point = chrono::time_point<__clock>;
  static time_point now() { return {cubinet_now(is_system)}; }
};
using steady_clock = __clock<false>;
using system_clock = __clock<true>;
using high_resolution_clock = system_clock;

}  // namespace chrono
}  // namespace std

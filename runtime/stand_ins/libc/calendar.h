// The rest of time.h, and sleeping.
#pragma once

#include <cubinet/libc/functions.h>

#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};
struct timespec {
  time_t tv_sec;
  long tv_nsec;
};

extern "C" {
bool cubinet_split_time(time_t, bool is_local, tm*);
size_t strftime(char*, size_t, const char*, const tm*);
void cubinet_sleep(int64_t nanoseconds);
}

inline tm* localtime_r(const time_t* seconds, tm* into) {
  return cubinet_split_time(*seconds, true, into) ? into : nullptr;
}
inline tm* gmtime_r(const time_t* seconds, tm* into) {
  return cubinet_split_time(*seconds, false, into) ? into : nullptr;
}
inline tm* __shared_calendar() {
  static tm shared;
  return &shared;
}
inline tm* localtime(const time_t* seconds) { return localtime_r(seconds, __shared_calendar()); }
inline tm* gmtime(const time_t* seconds) { return gmtime_r(seconds, __shared_calendar()); }
inline double difftime(time_t later, time_t earlier) { return later - earlier; }
inline int clock_gettime(int which, timespec* now) {
  const int64_t nanoseconds = cubinet_now(which == CLOCK_REALTIME);
  return *now = {nanoseconds / 1000000000, long(nanoseconds % 1000000000)}, 0;
}
inline int usleep(unsigned microseconds) { return cubinet_sleep(microseconds * int64_t(1000)), 0; }

namespace std {
using ::difftime, ::gmtime, ::localtime, ::strftime, ::timespec, ::tm;
}

// From text to numbers, and the literals of strings.
#pragma once

#include <cubinet/libc/text.h>
#include <cubinet/std/string.h>

namespace std {

template <class Result, class Read, class... Base>
Result __read_number(const char* name, Read read, const string& text, size_t* used, Base... base) {
  char* end;
  const int earlier = std::exchange(errno, 0);
  const auto value = read(text.c_str(), &end, base...);
  const bool overflows = std::exchange(errno, earlier) == ERANGE;
  if (end == text.c_str()) cubinet_raise(__CUBINET_INVALID_ARGUMENT, name);
  if (overflows || (is_integral_v<Result> && value != Result(value)))
    cubinet_raise(__CUBINET_OUT_OF_RANGE, name);
  if (used != nullptr) *used = end - text.c_str();
  return value;
}
#define __CUBINET_READS_INTEGER(name, Result, read)                               \
  inline Result name(const string& text, size_t* used = nullptr, int base = 10) { \
    return __read_number<Result>(#name, read, text, used, base);                  \
  }
__CUBINET_READS_INTEGER(stoi, int, strtol)
__CUBINET_READS_INTEGER(stol, long, strtol)
__CUBINET_READS_INTEGER(stoll, long long, strtoll)
__CUBINET_READS_INTEGER(stoul, unsigned long, strtoul)
__CUBINET_READS_INTEGER(stoull, unsigned long long, strtoull)
inline float stof(const string& text, size_t* used = nullptr) {
  return __read_number<float>("stof", strtof, text, used);
}
inline double stod(const string& text, size_t* used = nullptr) {
  return __read_number<double>("stod", strtod, text, used);
}

#pragma nv_diag_suppress 2506
inline namespace literals {
inline namespace string_literals {
inline string operator""s(const char* text, size_t length) { return string(text, length); }
}  // namespace string_literals
inline namespace string_view_literals {
constexpr string_view operator""sv(const char* text, size_t length) { return {text, length}; }
}  // namespace string_view_literals
}  // namespace literals

}  // namespace std

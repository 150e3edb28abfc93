// The C library of host code. NVRTC itself declares printf, malloc, free, memcpy and memset.
#pragma once

#include <cubinet/std/type_traits.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define EOF (-1)
#ifdef __LP64__
#define RAND_MAX 2147483647
#define CLOCKS_PER_SEC 1000000L
#else
#define RAND_MAX 32767
#define CLOCKS_PER_SEC 1000L
#endif

struct FILE;
#define stdout ((FILE*)1)
#define stderr ((FILE*)2)

using time_t = long long;  // as libcu++ has it
struct timeval {
  time_t tv_sec;
  int64_t tv_usec;
};

extern "C" {
int cubinet_fprintf(FILE*, const char*, const void* packed);
int cubinet_snprintf(char*, size_t, const char*, const void* packed);
int fflush(FILE*);
void* calloc(size_t, size_t);
void* realloc(void*, size_t);
[[noreturn]] void exit(int);
[[noreturn]] void abort();
char* getenv(const char*);
int atoi(const char*);
long atol(const char*);
double atof(const char*);
int rand();
void srand(unsigned);
void* memmove(void*, const void*, size_t);
int memcmp(const void*, const void*, size_t);
size_t strlen(const char*);
int strcmp(const char*, const char*);
int strncmp(const char*, const char*, size_t);
char* strcpy(char*, const char*);
char* strncpy(char*, const char*, size_t);
char* strchr(const char*, int);
char* strrchr(const char*, int);
/// Nanoseconds on the system's clock, or else on a steady one.
int64_t cubinet_now(int system_clock);
}

namespace __cubinet {
/// Arguments as `vprintf` takes them: promoted, and each at its natural alignment.
template <class... Values>
struct Packed {
  explicit Packed(Values... values) { (add(values), ...); }
  template <class Value>
  void add(Value value) {
    using Promoted = std::conditional_t<std::is_floating_point_v<Value>, double, decltype(+value)>;
    used = (used + sizeof(Promoted) - 1) / sizeof(Promoted);
    reinterpret_cast<Promoted*>(bytes)[used] = value;
    used = (used + 1) * sizeof(Promoted);
  }
  alignas(8) char bytes[8 * sizeof...(Values) + 8];
  size_t used = 0;
};
}  // namespace __cubinet

template <class... Values>
int fprintf(FILE* file, const char* format, Values... values) {
  return cubinet_fprintf(file, format, __cubinet::Packed<Values...>(values...).bytes);
}
template <class... Values>
int snprintf(char* text, size_t capacity, const char* format, Values... values) {
  return cubinet_snprintf(text, capacity, format, __cubinet::Packed<Values...>(values...).bytes);
}
template <class... Values>
int sprintf(char* text, const char* format, Values... values) {
  return snprintf(text, ~size_t(0), format, values...);
}

inline int puts(const char* text) { return printf("%s\n", text); }
inline int putchar(int letter) { return printf("%c", letter), letter; }
inline int fputs(const char* text, FILE* file) { return fprintf(file, "%s", text); }
inline int isdigit(int letter) { return letter >= '0' && letter <= '9'; }
inline int tolower(int letter) { return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter; }
inline int toupper(int letter) { return letter >= 'a' && letter <= 'z' ? letter - 32 : letter; }

inline int gettimeofday(timeval* now, void*) {
  const int64_t microseconds = cubinet_now(1) / 1000;
  *now = {microseconds / 1000000, microseconds % 1000000};
  return 0;
}

inline time_t time(time_t* copy) {
  const time_t seconds = cubinet_now(1) / 1000000000;
  return copy ? *copy = seconds : seconds;
}

namespace std {
using ::abort, ::atof, ::atoi, ::atol, ::calloc, ::exit, ::free, ::getenv, ::malloc, ::rand,
    ::realloc, ::srand;
using ::clock, ::clock_t, ::isdigit, ::time, ::time_t, ::tolower, ::toupper;
using ::fflush, ::FILE, ::fprintf, ::fputs, ::printf, ::putchar, ::puts, ::snprintf, ::sprintf;
using ::memcmp, ::memcpy, ::memmove, ::memset, ::strchr, ::strcmp, ::strcpy, ::strlen, ::strncmp,
    ::strncpy, ::strrchr;
}  // namespace std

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
int cubinet_print(FILE*, const char*, const void* printed, size_t count);
int cubinet_print_into(char*, size_t, const char*, const void* printed, size_t count);
size_t fwrite(const void*, size_t, size_t, FILE*);
int fflush(FILE*);
void* calloc(size_t, size_t);
void* realloc(void*, size_t);
void* aligned_alloc(size_t, size_t);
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
/// One argument of `printf`, as host/format.hpp reads it. It keeps its own kind, so that a format
/// which names another type does not put the rest out of step.
struct Printed {
  Printed() {}
  template <class Value>
  Printed(const Value& value) : is_real(std::is_floating_point_v<Value>) {
    if constexpr (std::is_floating_point_v<Value>)
      bits = __double_as_longlong(value);
    else if constexpr (std::is_scalar_v<Value>)
      bits = sizeof value <= 4 ? uint32_t((uint64_t)value) : (uint64_t)value;
    else
      memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
  }
  uint64_t bits = 0;
  uint64_t is_real = 0;
};
}  // namespace __cubinet

template <class... Values>
int fprintf(FILE* file, const char* format, Values... values) {
  const __cubinet::Printed printed[] = {values..., {}};
  return cubinet_print(file, format, printed, sizeof...(values));
}
template <class... Values>
int snprintf(char* text, size_t capacity, const char* format, Values... values) {
  const __cubinet::Printed printed[] = {values..., {}};
  return cubinet_print_into(text, capacity, format, printed, sizeof...(values));
}
#ifdef __CUBINET_GLUE
/// A better match than NVRTC's own, which packs its arguments as a GPU does.
template <class First, class... Rest>
int printf(const char* format, First first, Rest... rest) {
  return ::fprintf(stdout, format, first, rest...);
}
#endif
template <class... Values>
int sprintf(char* text, const char* format, Values... values) {
  return snprintf(text, ~size_t(0), format, values...);
}

inline int puts(const char* text) { return printf("%s\n", text); }
inline int putchar(int letter) { return printf("%c", letter), (unsigned char)letter; }
inline int fputs(const char* text, FILE* file) { return fprintf(file, "%s", text), 1; }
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
using ::abort, ::aligned_alloc, ::atof, ::atoi, ::atol, ::calloc, ::exit, ::free, ::getenv,
    ::malloc, ::rand, ::realloc, ::srand;
using ::clock, ::clock_t, ::isdigit, ::time, ::time_t, ::tolower, ::toupper;
using ::fflush, ::FILE, ::fprintf, ::fputs, ::fwrite, ::printf, ::putchar, ::puts, ::snprintf,
    ::sprintf;
using ::memcmp, ::memcpy, ::memmove, ::memset, ::strchr, ::strcmp, ::strcpy, ::strlen, ::strncmp,
    ::strncpy, ::strrchr;
}  // namespace std

// The C library, for host code that NVRTC reads and never runs. NVRTC itself declares printf,
// malloc, free, memcpy and memset.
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
int gettimeofday(timeval*, void*);
time_t time(time_t*);
}

template <class... Values>
int fprintf(FILE*, const char* format, Values...);
template <class... Values>
int snprintf(char*, size_t capacity, const char* format, Values...);
template <class... Values>
int sprintf(char*, const char* format, Values...);

inline int puts(const char* text) { return printf("%s\n", text); }
inline int putchar(int letter) {
  printf("%c", letter);
  return (unsigned char)letter;
}
inline int fputs(const char* text, FILE* file) {
  fprintf(file, "%s", text);
  return 1;
}
inline int isdigit(int letter) { return letter >= '0' && letter <= '9'; }
inline int tolower(int letter) { return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter; }
inline int toupper(int letter) { return letter >= 'a' && letter <= 'z' ? letter - 32 : letter; }

namespace std {
using ::abort, ::aligned_alloc, ::atof, ::atoi, ::atol, ::calloc, ::exit, ::free, ::getenv,
    ::malloc, ::rand, ::realloc, ::srand;
using ::clock, ::clock_t, ::isdigit, ::time, ::time_t, ::tolower, ::toupper;
using ::fflush, ::FILE, ::fprintf, ::fputs, ::fwrite, ::printf, ::putchar, ::puts, ::snprintf,
    ::sprintf;
using ::memcmp, ::memcpy, ::memmove, ::memset, ::strchr, ::strcmp, ::strcpy, ::strlen, ::strncmp,
    ::strncpy, ::strrchr;
}  // namespace std

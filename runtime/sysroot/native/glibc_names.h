// What CUDA's libraries, and sources that were written on Linux, expect and MinGW lacks.
#pragma once

#include <time.h>

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

// See windows.h.
extern "C" {
void* aligned_alloc(size_t alignment, size_t size);
int posix_memalign(void** made, size_t alignment, size_t size);
int timespec_get(timespec* now, int base);
[[noreturn]] void __assert_fail(const char* text, const char* file, unsigned line,
                                const char* function) noexcept;
}

inline int __isinf(double value) { return __builtin_isinf(value); }

// Programs that print what they observe. Their output under nvcc is the right one.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>

#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
/// A call's status, and then what it left as the last error.
#define CALL(...)                                                            \
  do {                                                                       \
    const int status = (__VA_ARGS__);                                        \
    printf("%s -> %d, %d\n", #__VA_ARGS__, status, (int)cudaGetLastError()); \
  } while (false)
#define LAUNCH(...) CALL(((__VA_ARGS__), cudaPeekAtLastError()))
#define OFFER(function) \
  if (strcmp(name, #function) == 0) function()

/// Runs the function of that name.
extern "C" void observe(const char* name);

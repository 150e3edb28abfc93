// Programs that print what they observe. Their output under nvcc is the right one.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>

#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
/// A call's status, and then what it left as the last error.
inline void show_status(const char* call, int status) {
  printf("%s -> %d, %d\n", call, status, (int)cudaGetLastError());
}
#define CALL(...) show_status(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) show_status(#__VA_ARGS__, ((__VA_ARGS__), cudaPeekAtLastError()))
#define OFFER(function) \
  if (strcmp(name, #function) == 0) function()

/// Runs the function of that name.
extern "C" void observe(const char* name);

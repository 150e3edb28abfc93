// For where this header is not installed. libcudart has the functions.
#pragma once

#include <driver_types.h>

extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

// NVRTC has a built-in copy of library_types.h, which may be older than the cuBLAS beside it.
#pragma once

// Spelled so as to find NVIDIA's, not this file.
#include <./library_types.h>

#define cudaEmulationSpecialValuesSupport cubinet_cudaEmulationSpecialValuesSupport
#define cudaEmulationMantissaControl cubinet_cudaEmulationMantissaControl
enum cudaEmulationSpecialValuesSupport : int {};
enum cudaEmulationMantissaControl : int {};

// The toolkit has this header, but the wheels that torch brings do not.
#pragma once

int cuProfilerStart();
int cuProfilerStop();

inline cudaError_t cudaProfilerStart() { return cudaError_t(cuProfilerStart()); }
inline cudaError_t cudaProfilerStop() { return cudaError_t(cuProfilerStop()); }

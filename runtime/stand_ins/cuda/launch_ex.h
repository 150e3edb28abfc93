// Launches with attributes, and what a kernel calls to overlap with its neighbours.
#pragma once

#include <cubinet/cuda/runtime.h>

extern "C" {
cudaError_t cubinet_launch_configured(const cudaLaunchConfig_t*, const void* kernel,
                                      void** arguments);
cudaError_t cubinet_cluster_occupancy(int*, const void* kernel, const cudaLaunchConfig_t*,
                                      bool asks_for_size);
}

inline cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  return cubinet_launch_configured(config, kernel, arguments);
}

template <class... Parameters, class... Given>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Given&&... given) {
  return [&](Parameters... values) {
    void* addresses[] = {(void*)std::addressof(values)..., nullptr};
    return cudaLaunchKernelExC(config, (const void*)kernel, addresses);
  }(std::forward<Given>(given)...);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, Kernel* kernel,
                                           const cudaLaunchConfig_t* config) {
  return cubinet_cluster_occupancy(clusters, (const void*)kernel, config, false);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, Kernel* kernel,
                                                 const cudaLaunchConfig_t* config) {
  return cubinet_cluster_occupancy(size, (const void*)kernel, config, true);
}

// Some releases of NVRTC define these two, and only with relocatable code.
#define cudaGridDependencySynchronize cubinet_cudaGridDependencySynchronize
#define cudaTriggerProgrammaticLaunchCompletion cubinet_cudaTriggerProgrammaticLaunchCompletion
__forceinline__ void cudaGridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;" : : : "memory");
}
__forceinline__ void cudaTriggerProgrammaticLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}

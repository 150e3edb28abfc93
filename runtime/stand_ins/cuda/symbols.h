// The runtime's calls that take a kernel or a device variable.
#pragma once

#include <cubinet/cuda/runtime.h>
#include <cubinet/std/utility.h>

template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_mem = 0, cudaStream_t stream = nullptr) {
  return cubinet_launch((const void*)kernel, &grid, &block, arguments, shared_mem, stream, 0);
}

template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_mem = 0, cudaStream_t stream = nullptr) {
  return cubinet_launch((const void*)kernel, &grid, &block, arguments, shared_mem, stream, 1);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel, int threads,
                                                          size_t shared_mem) {
  return cubinet_occupancy(blocks, (const void*)kernel, threads, shared_mem);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Kernel kernel,
                                                                   int threads, size_t shared_mem,
                                                                   unsigned) {
  return cubinet_occupancy(blocks, (const void*)kernel, threads, shared_mem);
}

/// The largest block that keeps the most threads resident, and the grid that then fills the GPU.
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel kernel,
                                               size_t shared_mem = 0, int most_threads = 0) {
  return cubinet_best_block(blocks, threads, (const void*)kernel, shared_mem, most_threads);
}
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel* kernel, cudaFuncCache preference) {
  return cubinet_set_cache_config((const void*)kernel, preference);
}
/// The width of shared memory's banks is fixed on every GPU that NVRTC supports.
template <class Kernel>
cudaError_t cudaFuncSetSharedMemConfig(Kernel*, int) {
  return cudaSuccess;
}

namespace __cubinet {
/// A symbol is the variable itself or, in the C interface, its address as `const void*`.
template <class Symbol>
const void* symbol_address(const Symbol& symbol) {
  if constexpr (std::is_same_v<Symbol, const void*>) {
    return symbol;
  } else {
    return (const void*)std::addressof(symbol);
  }
}
}  // namespace __cubinet

template <class Symbol>
cudaError_t cudaGetSymbolAddress(void** address, const Symbol& symbol) {
  return cubinet_symbol_address(address, __cubinet::symbol_address(symbol), 0);
}

template <class Symbol>
cudaError_t cudaGetSymbolSize(size_t* size, const Symbol& symbol) {
  static_assert(!std::is_same_v<Symbol, const void*>,
                "cubinet does not support a symbol's address here");
  void* address;
  *size = sizeof symbol;
  return cudaGetSymbolAddress(&address, symbol);
}

template <class Symbol>
cudaError_t cudaMemcpyToSymbolAsync(const Symbol& symbol, const void* from, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return cubinet_copy_to_symbol(__cubinet::symbol_address(symbol), from, bytes, offset, kind,
                                stream, 1);
}

template <class Symbol>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const Symbol& symbol, size_t bytes,
                                      size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  return cubinet_copy_from_symbol(__cubinet::symbol_address(symbol), to, bytes, offset, kind,
                                  stream, 1);
}

template <class Symbol>
cudaError_t cudaMemcpyToSymbol(const Symbol& symbol, const void* from, size_t bytes,
                               size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cubinet_copy_to_symbol(__cubinet::symbol_address(symbol), from, bytes, offset, kind,
                                nullptr, 0);
}

template <class Symbol>
cudaError_t cudaMemcpyFromSymbol(void* to, const Symbol& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cubinet_copy_from_symbol(__cubinet::symbol_address(symbol), to, bytes, offset, kind,
                                  nullptr, 0);
}

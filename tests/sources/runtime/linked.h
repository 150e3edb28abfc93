// What linked_first.cu and linked_second.cu both see.
#pragma once

#include "observe.h"

// Without -rdc, nvcc takes these for definitions.
#if FILE_NUMBER != 1 || defined(LINKED)
extern __constant__ int scale;
extern __device__ int total;
#endif

// Each file has its own of these.
static __constant__ int own = FILE_NUMBER;
static __device__ __noinline__ int number() { return FILE_NUMBER * 100 + own; }
static __global__ void tell_number(int* out) { *out = number(); }
namespace {
struct Tag {
  static constexpr int value = FILE_NUMBER;
};
__device__ int hidden = FILE_NUMBER;
}  // namespace
template <class Private>
__global__ void tell_tag(int* out) {
  *out = Private::value * 10 + hidden;
}

#ifdef LINKED
inline __device__ __noinline__ int next_ticket() {
  static int tickets = 0;
  return ++tickets;
}
template <class Number>
__device__ Number shared_by_instances = 3;

struct Shape {
  virtual __device__ int corners() const = 0;
};
using Step = int (*)(int);
extern __device__ Step steps[2];
__device__ int triple(int);
__global__ void make_shape(Shape** out);
#endif

template <class Kernel>
int run(Kernel kernel) {
  int *out, result = -1;
  cudaMalloc(&out, 4);
  kernel<<<1, 1>>>(out);
  cudaMemcpy(&result, out, 4, cudaMemcpyDeviceToHost);
  cudaFree(out);
  return result;
}

template <class Symbol>
int put(const Symbol& symbol, int value) {
  return cudaMemcpyToSymbol(symbol, &value, 4);
}

template <class Symbol>
int get(const Symbol& symbol) {
  int value = -1;
  cudaMemcpyFromSymbol(&value, symbol, 4);
  return value;
}

void look_from_first();

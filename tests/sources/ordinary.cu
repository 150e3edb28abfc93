// A whole program, as a tutorial would write it for nvcc.
#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

using namespace std;

#define CHECK(call)                                                                 \
  if (cudaError_t status = (call); status != cudaSuccess) {                         \
    throw std::runtime_error(std::string(#call ": ") + cudaGetErrorString(status)); \
  }

__host__ __device__ inline float clipped(float x) { return min(x, numeric_limits<float>::max()); }

__global__ void add(const float* a, const float* b, float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(n >= 0);
  if (i < n) sum[i] = clipped(a[i] + b[i]);
}

template <typename T>
__global__ void fill(T* out, T value, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = value;
}

int blocks_for(int n) throw() { return static_cast<int>(ceil(n / 256.0)); }
int positive(int n) { return n > 0 ? n : throw invalid_argument("n is " + to_string(n)); }

int main(int argc, char** argv) {
  try {
    const int n = positive(argc > 1 ? atoi(argv[1]) : 1000);
    vector<float> host(n);
    iota(host.begin(), host.end(), 0.0f);
    auto copy = make_unique<float[]>(n);
    float* data;
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceProperties(&properties, 0));
    CHECK(cudaMalloc(&data, n * sizeof(double)));
    CHECK(cudaMemcpy(data, host.data(), n * sizeof(float), cudaMemcpyHostToDevice));
    const auto start = chrono::steady_clock::now();
    add<<<blocks_for(n), 256>>>(data, data, data, n);
    ::fill<<<1, dim3(32), 0, 0>>>(reinterpret_cast<double*>(data), sqrt(2), n);
    CHECK(cudaDeviceSynchronize());
    const chrono::duration<double, milli> took = chrono::steady_clock::now() - start;
    cout << properties.name << ' ' << fixed << setprecision(2) << took.count() << endl;
    cudaFree(data);
  } catch (const exception& error) {
    cerr << error.what() << '\n';
    throw;
  }
  return EXIT_SUCCESS;
}

#include <pybind11/pybind11.h>

extern __constant__ int scale;
static __constant__ int own = 2;

__global__ void use_second(int* out) { *out = scale + own; }

int both() {
  int tens = 0, units = 0;
  cudaMemcpyFromSymbol(&tens, scale, 4);
  cudaMemcpyFromSymbol(&units, own, 4);
  return 10 * tens + units;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("both", both); }

#include <cubinet/view.h>

__device__ float twice(float x);

struct Line {
  float slope, start;
};

__global__ void k(cubinet::View<float, 1> x, Line line) {
  x(blockIdx.x * BLOCK + threadIdx.x) = twice(line.slope) + line.start;
}

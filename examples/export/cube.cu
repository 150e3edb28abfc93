// A kernel that package.py makes an operator with custom_op, and serve.cpp with TORCH_LIBRARY.
__global__ void cube(const float* x, float* y) {
  y[blockIdx.x] = x[blockIdx.x] * x[blockIdx.x] * x[blockIdx.x];
}

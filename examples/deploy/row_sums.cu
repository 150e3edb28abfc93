__global__ void row_sums(const float* rows, float* sums) {
  float sum = 0;
  for (int i = 0; i < WIDTH; ++i) sum += rows[threadIdx.x * WIDTH + i];
  sums[threadIdx.x] = sum;
}

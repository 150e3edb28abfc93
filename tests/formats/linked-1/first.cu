__constant__ int scale = 5;
static __constant__ int own = 1;

__global__ void use_first(int* out) { *out = own; }

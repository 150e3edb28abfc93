// One kernel on each of CUDA's device libraries. The GPU tests check their results.
#include <ATen/ATen.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/cub.cuh>
#include <cuda/std/tuple>
#include <limits>
#include <tuple>
#include <vector>

static_assert(std::is_same_v<cuda::std::int64_t, std::int64_t>);

__global__ void tile_product(const half* a, const half* b, float* c) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> product;
  fill_fragment(product, 0.0f);
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  mma_sync(product, left, right, product);
  store_matrix_sync(c, product, 16, mem_row_major);
}

__global__ void block_sum(const int64_t* in, int64_t* out) {
  using Reduce = cub::BlockReduce<int64_t, 128>;
  __shared__ Reduce::TempStorage scratch;
  const auto [index, first] = std::make_tuple(threadIdx.x, threadIdx.x == 0);
  const auto [value] = cuda::std::make_tuple(in[index]);
  const int64_t total = Reduce(scratch).Sum(value);
  if (first) *out = total;
}

/// Every block reads the total of all, so it needs a cooperative launch.
__global__ void grid_sum(int* total, int* seen) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int sum = cg::reduce(warp, 1, cg::plus<int>());
  if (warp.thread_rank() == 0) atomicAdd(total, sum);
  cg::this_grid().sync();
  seen[blockIdx.x] = *total;
}

__global__ void small_floats(const float* in, at::Half* halves, at::BFloat16* bfloats,
                             __nv_fp8_e4m3* bytes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  halves[i] = at::Half(in[i]) * at::Half(in[i]) + 1;
  bfloats[i] = at::BFloat16(in[i]) * at::BFloat16(in[i]) + 1;
  bytes[i] = __nv_fp8_e4m3(in[i]);
}

// Runs the kernel with nothing but the CUDA driver.
#include <cuda.h>

#include <algorithm>
#include <random>

#include "wkv.hpp"

namespace {

void check(CUresult result) {
  if (result != CUDA_SUCCESS) throw std::runtime_error("CUDA error " + std::to_string(result));
}

/// Memory that both the CPU and the GPU can reach, with values from `low` to `high`.
float* random_array(int count, float low, float high) {
  static std::mt19937 engine(std::random_device{}());
  CUdeviceptr address = 0;
  check(cuMemAllocManaged(&address, count * sizeof(float), CU_MEM_ATTACH_GLOBAL));
  auto* values = reinterpret_cast<float*>(address);
  std::generate_n(values, count, [&] { return std::uniform_real_distribution(low, high)(engine); });
  return values;
}

}  // namespace

int main() try {
  CUdevice device = 0;
  CUcontext context = nullptr;
  check(cuInit(0));
  check(cuDeviceGet(&device, 0));
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxSetCurrent(context));

  const float* decay = random_array(channels, -2, 0);
  const float* bonus = random_array(channels, -1, 1);
  const float* k = random_array(steps * channels, -3, 3);
  const float* v = random_array(steps * channels, -1, 1);
  float* y = random_array(steps * channels, 8, 9);
  load_wkv()({.grid = 1, .block = channels}, steps, decay, bonus, k, v, y);
  check(cuStreamSynchronize(nullptr));
  return check_wkv(decay, bonus, k, v, y);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Runs the kernel on libtorch's tensors, in order on its current stream.
#include <ATen/ops/empty_like.h>
#include <ATen/ops/rand.h>

#include <cubinet/torch.hpp>

#include "wkv.hpp"

int main() try {
  const at::Tensor decay = at::rand({channels}, at::kCUDA).neg();
  const at::Tensor bonus = at::rand({channels}, at::kCUDA);
  const at::Tensor k = at::rand({steps, channels}, at::kCUDA);
  const at::Tensor v = at::rand({steps, channels}, at::kCUDA);
  const at::Tensor y = at::empty_like(v);
  cubinet::launch(load_wkv(), {.grid = 1, .block = channels}, steps, decay, bonus, k, v, y);
  return check_wkv(decay.cpu().data_ptr<float>(), bonus.cpu().data_ptr<float>(),
                   k.cpu().data_ptr<float>(), v.cpu().data_ptr<float>(), y.cpu().data_ptr<float>());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Launches on libtorch's tensors, which the recording driver is told are pinned, and prints what
// happened.
#include <ATen/ops/zeros.h>

#include <cubinet/torch.hpp>
#include <iostream>

extern "C" void test_register_memory(const void*, std::size_t, unsigned, int);
extern "C" const char* test_take_records();

int main() {
  const auto kernel = cubinet::load_kernel("__global__ void k(float* x, int* y, float scale) {}");
  const at::Tensor x = at::zeros({2, 2});
  test_register_memory(nullptr, SIZE_MAX, 1, 0);
  for (const at::Tensor& wrong : {x.to(at::kHalf), x.t(), x._neg_view(), x.to_sparse()}) {
    try {
      cubinet::launch(kernel, {.grid = 1, .block = 1}, wrong, nullptr, 1);
    } catch (const cubinet::ArgumentError& error) {
      const std::string text = error.what();
      std::cout << text.substr(0, text.find('\n')) << '\n';
    }
  }
  cubinet::launch(kernel, {.grid = 1, .block = 1}, x[1], at::Tensor(), at::Half(2));
  std::cout << reinterpret_cast<std::uintptr_t>(x.data_ptr()) << '\n' << test_take_records();
}

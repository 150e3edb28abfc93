// serve MODEL.pt2 DEMO.so CUBE.cu: runs package.py's model with no Python, and checks its result.
#include <ATen/ops/allclose.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/rand.h>
#include <dlfcn.h>
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>
#include <torch/library.h>

#include <cstdio>
#include <cubinet/torch.hpp>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: serve MODEL.pt2 DEMO.so CUBE.cu");

  // An extension's operators are registered when its exported library is opened.
  if (dlopen(argv[2], RTLD_NOW) == nullptr) throw std::runtime_error(dlerror());

  // A custom_op's grid is Python, so that operator is written again, under its name and schema.
  const cubinet::Kernel cube = cubinet::load_kernel(argv[3], "cube");
  auto library = MAKE_TORCH_LIBRARY(mine);
  library.def("cube(Tensor? x) -> Tensor", [cube](const std::optional<at::Tensor>& given) {
    const at::Tensor x = given.value().contiguous();
    at::Tensor y = at::empty_like(x);
    cubinet::launch(cube, {.grid = x.numel(), .block = 1}, x, y);
    return y;
  });

  torch::inductor::AOTIModelPackageLoader model(argv[1]);
  const at::Tensor x = at::rand({1000}, at::kCUDA);
  const bool is_right = at::allclose(model.run({x}).at(0), x.sin().mul(2).pow(3), 1e-4, 1e-6);
  std::puts(is_right ? "the model's result is right" : "the model's result is wrong");
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Uses an installed cubinet, with the recording driver, and prints what happened.
#include <dlfcn.h>

#include <cubinet/cubinet.hpp>
#include <iostream>

namespace {

constexpr const char* source = R"(
__device__ int offset;
template <class T> __global__ void scale(T* x, T factor, int n) { x[n] = x[offset] * factor; }
)";

template <class Function>
Function* from_driver(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name));
}

void print_first_line(const std::string& text) {
  std::cout << text.substr(0, text.find('\n')) << '\n';
}

template <class... Arguments>
void print_refusal(const cubinet::Kernel& kernel, const Arguments&... arguments) {
  try {
    kernel({.grid = 1, .block = 1}, arguments...);
  } catch (const cubinet::ArgumentError& error) {
    print_first_line(error.what());
  }
}

}  // namespace

int main() {
  const auto kernel = cubinet::load_kernel(source, "scale", {.template_args = {"float"}});
  print_first_line(kernel.info().signature.to_string());

  auto* on_device = reinterpret_cast<float*>(0x10000);
  from_driver<void(void*, std::size_t, unsigned, int)>("test_register_memory")(on_device, 64, 2, 0);
  float on_host = 0;
  print_refusal(kernel, reinterpret_cast<int*>(on_device), 2, 7);
  print_refusal(kernel, &on_host, 2, 7);
  print_refusal(kernel, on_device, 2, 7.0);

  kernel({.grid = {2, 3}, .block = 32}, on_device, 2, std::size_t{7});
  const std::string records = from_driver<const char*()>("test_take_records")();
  print_first_line(records.substr(records.find("\"grid\"")));

  const auto module = cubinet::load_module(source);
  const std::array written{5};
  std::array read{0};
  module.write("offset", std::as_bytes(std::span(written)));
  module.read("offset", std::as_writable_bytes(std::span(read)));
  std::cout << "offset " << read[0] << ", " << cubinet::stats().compiles << " compiles\n";
}

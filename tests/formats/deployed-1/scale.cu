#include <string>

__global__ void scale(int n) {}

std::string launch(int n) {
  scale<<<1, N>>>(n);
  return "launched " + std::to_string(n);
}

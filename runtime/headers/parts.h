// Says which kernels keep their bodies in one part of a file. See compiler/kernel_parts.hpp.
#pragma once

namespace __cubinet {
constexpr int part_of(const char* kernel) {
  unsigned long long hash = 0;
  while (*kernel != '\0') hash = (hash + *kernel++) * 0x9e3779b97f4a7c15, hash ^= hash >> 29;
  return hash % __CUBINET_PARTS;
}
}  // namespace __cubinet

#define __CUBINET_WANTS_BODY (::__cubinet::part_of(__PRETTY_FUNCTION__) == __CUBINET_PART)
#define __CUBINET_NO_BODY                   \
  asm volatile("trap; // in another part"); \
  return

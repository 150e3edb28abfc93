// Says which kernels keep their bodies in one group of a file. See kernels/kernel_groups.hpp.
#pragma once

namespace __cubinet {
constexpr unsigned long long hash_of(const char* kernel) {
  unsigned long long hash = 0;
  while (*kernel != '\0') {
    hash = (hash + *kernel++) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  }
  return hash;
}
}  // namespace __cubinet

// Every count of groups divides 720720, so this picks the same group as the whole hash would.
#define __CUBINET_HASH int(::__cubinet::hash_of(__PRETTY_FUNCTION__) % 720720)
#define __CUBINET_WANTS_BODY (__CUBINET_HASH % __CUBINET_GROUPS == __CUBINET_GROUP)
#define __CUBINET_NO_BODY                                                \
  constexpr int __cubinet_hash = __CUBINET_HASH;                         \
  asm volatile("trap; // in another group: %0" : : "n"(__cubinet_hash)); \
  return

// ATen/cuda/DeviceUtils.cuh.
#pragma once

#include <cubinet/torch/all.h>

#ifndef __CUBINET_HOST_FILE
namespace __cubinet {
/// torch's own small and complex types move as their parts.
template <class Type, class Shuffle>
__forceinline__ Type shuffled(Type value, Shuffle shuffle) {
  if constexpr (is_torch_complex<Type>)
    return {shuffled(value.real_, shuffle), shuffled(value.imag_, shuffle)};
  else if constexpr (std::__is_among<Type, c10::Half, c10::BFloat16>)
    return {(unsigned short)shuffle(unsigned(value.x)), Type::from_bits()};
  else
    return shuffle(value);
}
}  // namespace __cubinet

#define __CUBINET_WARP_SHUFFLE(name, intrinsic, Lane)                                           \
  template <class Type>                                                                         \
  __forceinline__ Type name(Type value, Lane lane, int width = warpSize, unsigned mask = ~0u) { \
    return __cubinet::shuffled(value,                                                           \
                               [=](auto part) { return intrinsic(mask, part, lane, width); });  \
  }
__CUBINET_WARP_SHUFFLE(WARP_SHFL, __shfl_sync, int)
__CUBINET_WARP_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync, int)
__CUBINET_WARP_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync, unsigned)
__CUBINET_WARP_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync, unsigned)

__forceinline__ unsigned ACTIVE_MASK() { return __activemask(); }
__forceinline__ void WARP_SYNC(unsigned mask = ~0u) { __syncwarp(mask); }
__forceinline__ unsigned WARP_BALLOT(int vote, unsigned mask = ~0u) {
  return __ballot_sync(mask, vote);
}
template <class Type>
__forceinline__ Type doLdg(const Type* address) {
  return __ldg(address);
}
#endif

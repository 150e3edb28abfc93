// gpuAtomicAdd and its relatives, for every element type.
#pragma once

#include <cubinet/torch/all.h>

namespace __cubinet {

template <class Type>
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
constexpr bool lacks_atomic_add = std::is_same_v<Type, double>;
#else
constexpr bool lacks_atomic_add = false;
#endif

/// Replaces `*address` with `update(*address)`, through the aligned word around it.
template <class Type, class Update>
Type atomic_update(Type* address, Update update) {
  using Word = std::conditional_t<sizeof(Type) == 8, unsigned long long, unsigned>;
  const size_t offset = (size_t)address % sizeof(Word);
  Word* word = (Word*)((char*)address - offset);
  const Word mask = (~Word(0) >> 8 * (sizeof(Word) - sizeof(Type))) << 8 * offset;
  for (Word seen = *word;;) {
    Word bits = seen >> 8 * offset;
    Type old;
    memcpy(&old, &bits, sizeof old);
    const Type updated = update(old);
    memcpy(&bits, &updated, sizeof updated);
    const Word found = atomicCAS(word, seen, (seen & ~mask) | (bits << 8 * offset & mask));
    if (found == seen) return old;
    seen = found;
  }
}

template <class Type>
using Same = typename __cubinet::Itself<Type>::type;

}  // namespace __cubinet

template <class Type>
Type gpuAtomicAdd(Type* address, __cubinet::Same<Type> value) {
  if constexpr (std::__is_among<Type, float, double, int> && !__cubinet::lacks_atomic_add<Type>) {
    return atomicAdd(address, value);
  } else if constexpr (std::is_integral_v<Type> && sizeof(Type) == 8) {
    return atomicAdd((unsigned long long*)address, (unsigned long long)value);
#if __CUDA_ARCH__ >= 700 && !defined(__CUBINET_HOST_FILE)
  } else if constexpr (std::is_same_v<Type, at::Half>) {
    return atomicAdd((__half*)address, value.operator __half());
#endif
#if __CUDA_ARCH__ >= 800 && !defined(__CUBINET_HOST_FILE)
  } else if constexpr (std::is_same_v<Type, at::BFloat16>) {
    return atomicAdd((__nv_bfloat16*)address, value.operator __nv_bfloat16());
#endif
  } else {
    return __cubinet::atomic_update(address, [=](Type old) { return Type(old + value); });
  }
}

template <class Type>
void gpuAtomicAddNoReturn(Type* address, __cubinet::Same<Type> value) {
  gpuAtomicAdd(address, value);
}
template <class Type>
Type gpuAtomicMul(Type* address, __cubinet::Same<Type> value) {
  return __cubinet::atomic_update(address, [=](Type old) { return Type(old * value); });
}
// As in torch, a NaN wins.
template <class Type>
Type gpuAtomicMax(Type* address, __cubinet::Same<Type> value) {
  return __cubinet::atomic_update(
      address, [=](Type old) { return value != value || old < value ? value : old; });
}
template <class Type>
Type gpuAtomicMin(Type* address, __cubinet::Same<Type> value) {
  return __cubinet::atomic_update(
      address, [=](Type old) { return value != value || value < old ? value : old; });
}

template <class Type, std::enable_if_t<std::__is_among<Type, at::Half, at::BFloat16, bool, uint8_t,
                                                       int8_t, int16_t, int64_t> ||
                                           __cubinet::lacks_atomic_add<Type>,
                                       int> = 0>
Type atomicAdd(Type* address, __cubinet::Same<Type> value) {
  return gpuAtomicAdd(address, value);
}

namespace at::native {
template <class Type, class Index>
void fastAtomicAdd(Type* items, Index index, Index, Type value, bool) {
  gpuAtomicAdd(items + index, value);
}
}  // namespace at::native

// What nvcc gives device code, and Clang's own headers lack.
#pragma once

// A template, since a source for an earlier CUDA may have its own.
template <class = void>
__device__ float __tanhf(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

// Clang's headers or CUDA's declare these, and neither defines them.
static __device__ inline double nan(const char* tag) { return __nv_nan((const signed char*)tag); }
static __device__ inline float nanf(const char* tag) { return __nv_nanf((const signed char*)tag); }
#define __CUBINET_SWAP(bits, Item)                                    \
  extern "C" __device__ inline Item __nv_bswap##bits##_impl(Item x) { \
    return __builtin_bswap##bits(x);                                  \
  }
__CUBINET_SWAP(16, unsigned short)
__CUBINET_SWAP(32, unsigned)
__CUBINET_SWAP(64, unsigned long long)

// Loads and stores with a hint for the cache, of which Clang has a few, for a few types. PTX lets
// their registers be wider than the item.
#define __CUBINET_LOAD(hint)                                            \
  template <class Item>                                                 \
  __device__ Item __ld##hint(const Item* from) {                        \
    static_assert(sizeof(Item) == alignof(Item) && sizeof(Item) <= 16); \
    unsigned long long words[2];                                        \
    if constexpr (sizeof(Item) == 16) {                                 \
      asm volatile("ld.global." #hint ".v2.u64 {%0, %1}, [%2];"         \
                   : "=l"(words[0]), "=l"(words[1])                     \
                   : "l"(from)                                          \
                   : "memory");                                         \
    } else {                                                            \
      asm volatile("ld.global." #hint ".u%2 %0, [%1];"                  \
                   : "=l"(words[0])                                     \
                   : "l"(from), "n"(8 * sizeof(Item))                   \
                   : "memory");                                         \
    }                                                                   \
    Item item;                                                          \
    __builtin_memcpy(&item, words, sizeof item);                        \
    return item;                                                        \
  }
#define __CUBINET_STORE(hint)                                           \
  template <class Item>                                                 \
  __device__ void __st##hint(Item* to, std::remove_cv_t<Item> item) {   \
    static_assert(sizeof(Item) == alignof(Item) && sizeof(Item) <= 16); \
    unsigned long long words[2] = {};                                   \
    __builtin_memcpy(words, &item, sizeof item);                        \
    if constexpr (sizeof(Item) == 16) {                                 \
      asm volatile("st.global." #hint ".v2.u64 [%0], {%1, %2};"         \
                   :                                                    \
                   : "l"(to), "l"(words[0]), "l"(words[1])              \
                   : "memory");                                         \
    } else {                                                            \
      asm volatile("st.global." #hint ".u%2 [%0], %1;"                  \
                   :                                                    \
                   : "l"(to), "l"(words[0]), "n"(8 * sizeof(Item))      \
                   : "memory");                                         \
    }                                                                   \
  }
__CUBINET_LOAD(ca)
__CUBINET_LOAD(cg)
__CUBINET_LOAD(cs)
__CUBINET_LOAD(cv)
__CUBINET_LOAD(lu)
__CUBINET_STORE(cg)
__CUBINET_STORE(cs)
__CUBINET_STORE(wb)
__CUBINET_STORE(wt)

// Atomic functions of any 16 bytes.
#if __CUDA_ARCH__ >= 900
template <class Item>
using __cubinet_wide = std::enable_if_t<sizeof(Item) == 16 && alignof(Item) >= 16, Item>;
#define __CUBINET_WIDE_ATOMIC(operation, first, second)                     \
  unsigned long long words[4];                                              \
  __builtin_memcpy(words, &first, 16);                                      \
  __builtin_memcpy(words + 2, &second, 16);                                 \
  asm volatile(                                                             \
      "{ .reg .b128 old, a, b; mov.b128 a, {%0, %1}; mov.b128 b, {%2, %3};" \
      " atom" operation "; mov.b128 {%0, %1}, old; }"                       \
      : "+l"(words[0]), "+l"(words[1])                                      \
      : "l"(words[2]), "l"(words[3]), "l"(at)                               \
      : "memory");                                                          \
  __builtin_memcpy(&first, words, 16);                                      \
  return first
#define __CUBINET_WIDE_ATOMICS(suffix, scope)                                               \
  template <class Item>                                                                     \
  __device__ __cubinet_wide<Item> atomicCAS##suffix(Item* at, Item expected, Item wanted) { \
    __CUBINET_WIDE_ATOMIC(scope ".cas.b128 old, [%4], a, b", expected, wanted);             \
  }                                                                                         \
  template <class Item>                                                                     \
  __device__ __cubinet_wide<Item> atomicExch##suffix(Item* at, Item wanted) {               \
    __CUBINET_WIDE_ATOMIC(scope ".exch.b128 old, [%4], a", wanted, wanted);                 \
  }
__CUBINET_WIDE_ATOMICS(, "")
__CUBINET_WIDE_ATOMICS(_block, ".cta")
__CUBINET_WIDE_ATOMICS(_system, ".sys")
#endif

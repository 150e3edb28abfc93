// Only one thread runs host code at a time, but another may take over at any call or loop. So each
// change is made by the one import that cannot be interrupted.
#pragma once
#include <cubinet/libc/functions.h>
#include <cubinet/std/mutex.h>

/// Never defined.
extern "C" void std_atomic_is_not_for_kernels();

namespace std {
enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst
};

template <class Type>
class atomic {
  using Step = conditional_t<is_pointer_v<Type>, ptrdiff_t, Type>;
  /// A signed one may overflow.
  using Wrapping = typename conditional_t<is_integral_v<Type> && !is_same_v<Type, bool>,
                                          make_unsigned<Type>, type_identity<Type>>::type;

 public:
  using value_type = Type;
  static constexpr bool is_always_lock_free = true;

  constexpr atomic(Type initial = Type()) : value_(initial) {}
  atomic(const atomic&) = delete;
  bool is_lock_free() const { return true; }

  bool compare_exchange_strong(Type& expected, Type next, memory_order = {},
                               memory_order = {}) const {
    std_atomic_is_not_for_kernels();
    return true;
  }
  bool compare_exchange_weak(Type& expected, Type next, memory_order = {}, memory_order = {}) {
    return compare_exchange_strong(expected, next);
  }
  Type load(memory_order = {}) const {
    return update([](Type old) { return old; });
  }
  operator Type() const { return load(); }
  Type exchange(Type next, memory_order = {}) {
    return update([&](Type) { return next; });
  }
  void store(Type next, memory_order = {}) { exchange(next); }
  Type operator=(Type next) {
    store(next);
    return next;
  }

#define __CUBINET_FETCH(name, op)                                         \
  Type name(Step step, memory_order = {}) {                               \
    return update([&](Type old) { return Type(Wrapping(old) op step); }); \
  }                                                                       \
  Type operator op## = (Step step) { return Type(Wrapping(name(step)) op step); }
  __CUBINET_FETCH(fetch_add, +)
  __CUBINET_FETCH(fetch_sub, -)
  __CUBINET_FETCH(fetch_and, &)
  __CUBINET_FETCH(fetch_or, |)
  __CUBINET_FETCH(fetch_xor, ^)
  Type operator++() { return *this += 1; }
  Type operator--() { return *this -= 1; }
  Type operator++(int) { return fetch_add(1); }
  Type operator--(int) { return fetch_sub(1); }

 private:
  /// Returns the old value.
  template <class Change>
  Type update(Change change) const {
    Type old = value_;
    while (!compare_exchange_strong(old, change(old))) {
    }
    return old;
  }

  mutable Type value_;
};
using atomic_bool = atomic<bool>;
using atomic_char = atomic<char>;
using atomic_short = atomic<short>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_long = atomic<long>;
using atomic_ulong = atomic<unsigned long>;
using atomic_llong = atomic<long long>;
using atomic_ullong = atomic<unsigned long long>;
using atomic_size_t = atomic<size_t>;
using atomic_intptr_t = atomic<intptr_t>;
using atomic_uintptr_t = atomic<uintptr_t>;
using atomic_int8_t = atomic<int8_t>;
using atomic_int16_t = atomic<int16_t>;
using atomic_int32_t = atomic<int32_t>;
using atomic_int64_t = atomic<int64_t>;
using atomic_uint8_t = atomic<uint8_t>;
using atomic_uint16_t = atomic<uint16_t>;
using atomic_uint32_t = atomic<uint32_t>;
using atomic_uint64_t = atomic<uint64_t>;

#define __CUBINET_OF_ATOMIC(name)                                             \
  template <class Type, class... Given>                                       \
  auto atomic_##name(const atomic<Type>* object, Given... given) {            \
    return const_cast<atomic<Type>*>(object)->name(given...);                 \
  }                                                                           \
  template <class Type, class... Given>                                       \
  auto atomic_##name##_explicit(const atomic<Type>* object, Given... given) { \
    return atomic_##name(object, given...);                                   \
  }
__CUBINET_OF_ATOMIC(load)
__CUBINET_OF_ATOMIC(store)
__CUBINET_OF_ATOMIC(exchange)
__CUBINET_OF_ATOMIC(fetch_add)
__CUBINET_OF_ATOMIC(fetch_sub)
__CUBINET_OF_ATOMIC(fetch_and)
__CUBINET_OF_ATOMIC(fetch_or)
__CUBINET_OF_ATOMIC(fetch_xor)

#define ATOMIC_FLAG_INIT \
  {                      \
  }
class atomic_flag {
 public:
  constexpr atomic_flag() {}
  bool test_and_set(memory_order = {}) { return is_set_.exchange(true); }
  void clear(memory_order = {}) { is_set_ = false; }

 private:
  atomic<bool> is_set_{false};
};

inline void atomic_thread_fence(memory_order) {}
inline void atomic_signal_fence(memory_order) {}
}  // namespace std

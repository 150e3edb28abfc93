// Only one thread runs host code at a time, and none is interrupted in these, so they are plain.
#pragma once
#include <cubinet/libc/functions.h>
#include <cubinet/std/utility.h>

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

 public:
  constexpr atomic(Type initial = Type()) : value_(initial) {}
  atomic(const atomic&) = delete;
  Type load(memory_order = {}) const { return value(); }
  operator Type() const { return value(); }
  void store(Type next, memory_order = {}) { value() = next; }
  Type operator=(Type next) { return value() = next; }
  Type exchange(Type next, memory_order = {}) { return std::exchange(value(), next); }
  bool compare_exchange_strong(Type& expected, Type next, memory_order = {}, memory_order = {}) {
    const bool is_same = memcmp(&value(), &expected, sizeof next) == 0;
    return is_same ? value() = next : expected = value(), is_same;
  }
  bool compare_exchange_weak(Type& expected, Type next, memory_order = {}, memory_order = {}) {
    return compare_exchange_strong(expected, next);
  }
  Type fetch_add(Step step, memory_order = {}) { return exchange(wrapping() + step); }
  Type fetch_sub(Step step, memory_order = {}) { return exchange(wrapping() - step); }
  Type operator+=(Step step) { return fetch_add(step), value(); }
  Type operator-=(Step step) { return fetch_sub(step), value(); }
  Type operator++() { return *this += 1; }
  Type operator--() { return *this -= 1; }
  Type operator++(int) { return fetch_add(1); }
  Type operator--(int) { return fetch_sub(1); }

 private:
  /// A signed one may overflow.
  auto wrapping() const {
    if constexpr (is_integral_v<Type>)
      return make_unsigned_t<Type>(value());
    else
      return value();
  }
  Type& value() const {
#ifndef __CUBINET_GLUE
    std_atomic_is_not_for_kernels();
#endif
    return value_;
  }

  mutable Type value_;
};
}  // namespace std

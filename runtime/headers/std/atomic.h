// Only one thread runs host code at a time, and none is interrupted in these, so they are plain.
#pragma once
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
 public:
  constexpr atomic(Type initial = Type()) : value_(initial) {}
  atomic(const atomic&) = delete;
  Type load(memory_order = {}) const { return value(); }
  operator Type() const { return value(); }
  void store(Type next, memory_order = {}) { value() = next; }
  Type operator=(Type next) { return value() = next; }
  Type exchange(Type next, memory_order = {}) { return std::exchange(value(), next); }
  bool compare_exchange_strong(Type& expected, Type next, memory_order = {}, memory_order = {}) {
    return value() == expected ? (value() = next, true) : (expected = value(), false);
  }
  Type fetch_add(Type step, memory_order = {}) { return exchange(value() + step); }
  Type fetch_sub(Type step, memory_order = {}) { return exchange(value() - step); }
  Type operator+=(Type step) { return value() += step; }
  Type operator-=(Type step) { return value() -= step; }
  Type operator++() { return ++value(); }
  Type operator--() { return --value(); }
  Type operator++(int) { return value()++; }
  Type operator--(int) { return value()--; }

 private:
  Type& value() const {
#ifndef __CUBINET_GLUE
    std_atomic_is_not_for_kernels();
#endif
    return value_;
  }

  mutable Type value_;
};
}  // namespace std

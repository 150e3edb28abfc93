#pragma once

#include <cubinet/bindings/held.h>

// It returns what `cubinet_restore_lock` undoes.
extern "C" void* cubinet_change_lock(bool is_held);
extern "C" void cubinet_restore_lock(void* change);

namespace pybind11 {

template <bool is_held>
struct __gil_scope {
  explicit __gil_scope(bool = false) {}
  __gil_scope(const __gil_scope&) = delete;
  ~__gil_scope() { cubinet_restore_lock(__change); }

  void* __change = cubinet_change_lock(is_held);
};

struct gil_scoped_release : __gil_scope<false> {
  using __gil_scope::__gil_scope;
};
struct gil_scoped_acquire : __gil_scope<true> {};

}  // namespace pybind11

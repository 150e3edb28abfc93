#pragma once

#include <cubinet/bindings/held.h>

#ifdef __CUBINET_NATIVE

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

#else

// The interpreter needs the GIL to run at all. So to release it is to let other threads in, now and
// then and whenever host code waits.
namespace pybind11 {

struct gil_scoped_release : __cubinet::Sharing {
  explicit gil_scoped_release(bool = false) {}
};
struct gil_scoped_acquire {};

}  // namespace pybind11

#endif

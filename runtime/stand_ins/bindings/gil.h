// Host code needs the GIL to run at all. So to release it is to let other threads in, now and then
// and whenever host code waits.
#pragma once

#include <cubinet/bindings/held.h>

namespace pybind11 {
struct gil_scoped_release : __cubinet::Sharing {
  explicit gil_scoped_release(bool = false) {}
};
}  // namespace pybind11

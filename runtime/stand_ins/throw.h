// NVRTC has no exceptions, so a kernel traps where host code would throw.
// rewrite/small_rewrites.cpp turns `throw x` into `Thrower{} = x`, since assignment has the same
// precedence.
#pragma once

#include <cubinet/std/utility.h>

#define __CUBINET_THROW ::__cubinet::Thrower{} =
#define __CUBINET_RETHROW ::__cubinet::Thrower{} = 0

/// See sysroot/native/adapter.h.
[[noreturn]] inline void cubinet_raise(const char*, const char*) {
  __trap();
  __builtin_unreachable();
}

namespace std {
class exception {
 public:
  virtual ~exception() = default;
  virtual const char* what() const noexcept { return "std::exception"; }
  virtual const char* __classes() const { return "RuntimeError std::exception"; }
};
}  // namespace std

namespace __cubinet {

/// Converts to anything, so that a throw can be one arm of `?:`.
struct Never {
  template <class Type>
  operator Type() const {
    __builtin_unreachable();
  }
};

struct Thrower {
  template <class Given>
  [[noreturn]] Never operator=(Given&&) const {
    cubinet_raise(nullptr, nullptr);
  }
};

// The stand-ins for torch's host code name these. NVRTC reads that code, but none of it ever runs.
template <class Guard>
void end_guard(Guard* guard);
template <class Count>
void add_reference(Count& count);
template <class Count>
bool drop_reference(Count& count);

template <class Type>
using Plain = std::remove_cvref_t<Type>;
template <class Base>
using Raising = Base;

template <class Type>
constexpr const char* signature_with() {
  return __PRETTY_FUNCTION__;  // `... [with Type = name]`
}

}  // namespace __cubinet

// `throw x` becomes `Thrower{} = x`, since assignment has the same precedence.
#pragma once

#include <cubinet/std/type_traits.h>

/// Ends the call with a Python exception of the named class.
extern "C" [[noreturn]] void cubinet_raise(const char* python_class, const char* message);

/// No destructor runs when a call raises. `undo(object)` runs instead, until it is removed.
extern "C" void cubinet_add_cleanup(void (*undo)(void*), void* object);
extern "C" void cubinet_remove_cleanup(void* object);

namespace std {
class exception {
 public:
  virtual ~exception() = default;
  virtual const char* what() const noexcept { return "std::exception"; }
  virtual const char* __python_class() const { return "RuntimeError"; }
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

/// Has `Guard::undo` called if the call raises before `cubinet_remove_cleanup(guard)`.
template <class Guard>
void undo_on_raise(Guard* guard) {
  cubinet_add_cleanup([](void* object) { static_cast<Guard*>(object)->undo(); }, guard);
}

struct Thrower {
  template <class Thrown>
  [[noreturn]] Never operator=(const Thrown& thrown) const {
    if constexpr (std::is_base_of_v<std::exception, Thrown>) {
      cubinet_raise(thrown.__python_class(), thrown.what());
    } else if constexpr (std::is_convertible_v<const Thrown&, const char*>) {
      cubinet_raise("RuntimeError", thrown);
    } else {
      cubinet_raise("RuntimeError", "Caught an unknown exception!");
    }
  }
};

}  // namespace __cubinet

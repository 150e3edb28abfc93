// The exceptions that few programs name, and `exception_ptr`.
#pragma once

#include <cubinet/std/memory.h>
#include <cubinet/std/stdexcept.h>

/// The one that is being handled, or null.
extern "C" const cubinet_abi::Exception* cubinet_current_exception();

namespace std {

__CUBINET_PLAIN_EXCEPTION(bad_any_cast, "RuntimeError", "bad any_cast")
__CUBINET_PLAIN_EXCEPTION(bad_cast, "RuntimeError", "std::bad_cast")
__CUBINET_PLAIN_EXCEPTION(bad_exception, "RuntimeError", "std::bad_exception")
__CUBINET_PLAIN_EXCEPTION(bad_function_call, "RuntimeError", "bad_function_call")
__CUBINET_PLAIN_EXCEPTION(bad_optional_access, "RuntimeError", "bad optional access")
__CUBINET_PLAIN_EXCEPTION(bad_variant_access, "RuntimeError", "bad variant access")
__CUBINET_PLAIN_EXCEPTION(bad_weak_ptr, "RuntimeError", "bad_weak_ptr")
__CUBINET_EXCEPTION(system_error, runtime_error,
                    "RuntimeError std::system_error std::runtime_error")
__CUBINET_EXCEPTION(future_error, logic_error, "RuntimeError std::future_error std::logic_error")

struct __held_exception {
  explicit __held_exception(const cubinet_abi::Exception& thrown)
      : classes(thrown.classes),
        message(thrown.message),
        object(static_cast<__cubinet::ThrownObject*>(thrown.object)) {
    if (object != nullptr) ++object->handlers;
  }
  ~__held_exception() {
    if (object != nullptr && --object->handlers == 0) delete object;
  }
  string classes, message;
  __cubinet::ThrownObject* object;
};
using exception_ptr = shared_ptr<__held_exception>;

inline exception_ptr current_exception() {
  const cubinet_abi::Exception* thrown = cubinet_current_exception();
  return thrown != nullptr ? make_shared<__held_exception>(*thrown) : nullptr;
}
__CUBINET_NORETURN inline void rethrow_exception(exception_ptr held) {
  const cubinet_abi::Exception thrown{held->classes.c_str(), held->message.c_str(), held->object};
  cubinet_throw(&thrown);
}
template <class Type>
exception_ptr make_exception_ptr(Type given) {
  auto* thrown = new __cubinet::ThrownOf<Type>(std::move(given));
  cubinet_abi::Exception described{"RuntimeError", "Caught an unknown exception!", thrown};
  if constexpr (is_base_of_v<exception, Type>)
    described.classes = thrown->object.__classes(), described.message = thrown->object.what();
  return make_shared<__held_exception>(described);
}

[[noreturn]] inline void terminate() { abort(); }

}  // namespace std

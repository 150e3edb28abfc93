// `try` and `catch`, as source/exceptions.cpp rewrites them.
#pragma once

#include <cubinet/std/stdexcept.h>

extern "C" {
/// Returns null. If the body then throws, it returns again, with the exception.
const cubinet_abi::Exception* cubinet_enter_try(const void* captures);
/// Ends the innermost body or, if that has thrown, its handler.
void cubinet_leave_try(bool has_thrown);
}

namespace __cubinet {

inline __noinline__ bool lists_class(const char* classes, std::string_view name) {
  return (std::string(classes) + ' ').find(' ' + std::string(name) + ' ') != std::string::npos;
}

/// Makes one of our classes again, of what was thrown.
template <class Type, class = void>
struct Remade : Type {
  explicit Remade(const cubinet_abi::Exception& thrown) : Type(thrown.message) {}
};
template <class Type>
struct Remade<Type, std::enable_if_t<!std::is_constructible_v<Type, const char*>>> : Type {
  explicit Remade(const cubinet_abi::Exception& given) : thrown(given) {}
  const char* what() const noexcept override { return thrown.message; }
  const cubinet_abi::Exception& thrown;
};

class Try {
 public:
  Try() = default;
  Try(const Try&) = delete;
  __forceinline__ ~Try() {
    if (thrown_ != nullptr) end_handler();
    cubinet_leave_try(thrown_ != nullptr);
  }

  /// Whether the body is to run.
  bool begin(const cubinet_abi::Exception* thrown) {
    thrown_ = thrown;
    if (thrown != nullptr && thrown->object != nullptr) ++object()->handlers;
    return thrown == nullptr;
  }

  /// `Handler` is a lambda with the handler's parameter. Null if it does not take this exception.
  template <class Handler>
  auto* match(Handler) {
    return match_parameter(&Handler::operator());
  }
  bool match_any() { return is_handled_ = true; }

 private:
  ThrownObject* object() const { return static_cast<ThrownObject*>(thrown_->object); }

  template <class Handler, class Parameter, class Type = std::remove_cvref_t<Parameter>>
  Type* match_parameter(void (Handler::*)(Parameter) const) {
    Type* found = nullptr;
    if (thrown_->object != nullptr) {
      found = static_cast<Type*>(object()->as(signature_with<Type>()));
      if constexpr (std::is_pointer_v<Type>) {
        using Pointee = std::remove_pointer_t<Type>;
        if (found == nullptr) {
          found = static_cast<Type*>(
              object()->as_pointer_to(signature_with<std::remove_cv_t<Pointee>>(),
                                      std::is_const_v<Pointee>, std::is_volatile_v<Pointee>));
        }
      }
    } else if constexpr (is_library_exception<Type>) {
      // Its own name is the first of its C++ names.
      const std::string own = Remade<Type>(*thrown_).__classes();
      const size_t start = own.find(' ') + 1;
      if (std::is_same_v<Type, std::exception> ||
          lists_class(thrown_->classes, own.substr(start, own.find(' ', start) - start)))
        remade_ = found = new Remade<Type>(*thrown_);
    }
    is_handled_ = found != nullptr;
    return found;
  }

  __noinline__ void end_handler() {
    if (!is_handled_) {
      if (thrown_->object != nullptr) --object()->handlers;
      cubinet_rethrow();
    }
    delete remade_;
    if (thrown_->object != nullptr && --object()->handlers == 0) delete object();
  }

  const cubinet_abi::Exception* thrown_ = nullptr;
  std::exception* remade_ = nullptr;
  bool is_handled_ = false;
};

template <class Closure>
const void* address_of_closure(const Closure& closure) {
  return &closure;
}

}  // namespace __cubinet

#define __CUBINET_TRY_BEGIN                                  \
  if (::__cubinet::Try __cubinet_try; __cubinet_try.begin(      \
          cubinet_enter_try(::__cubinet::address_of_closure(    \
              [&](auto __cubinet_any) -> decltype(__cubinet_any) { do
#define __CUBINET_TRY_END \
  while (false);          \
  }))))
#define __CUBINET_CATCH(...) \
  else if (auto* __cubinet_caught = __cubinet_try.match([](__VA_ARGS__) {}))
#define __CUBINET_CATCH_ALL else if (__cubinet_try.match_any())

// `throw x` becomes `Thrower{} = x`, since assignment has the same precedence.
#pragma once

#include <cubinet/exception_abi.h>
#include <cubinet/std/utility.h>

#define __CUBINET_THROW ::__cubinet::Thrower{} =
#define __CUBINET_RETHROW cubinet_rethrow()

// No destructor runs on the way to a handler, so vm/destructors.hpp looks for any that would be
// skipped. They must then be marked, and the optimiser must not drop those that follow a `throw`.
#ifdef __CUBINET_MARKS_DESTRUCTORS
extern "C" void cubinet_in_destructor();
#define __CUBINET_DESTRUCTOR __builtin_is_constant_evaluated() ? void() : cubinet_in_destructor()
#define __CUBINET_NORETURN
#else
#define __CUBINET_DESTRUCTOR
#define __CUBINET_NORETURN [[noreturn]]
#endif

extern "C" {
/// `classes` is the name of a Python exception, and then those of the C++ classes that catch it.
/// With none of the latter, it is torch's.
__CUBINET_NORETURN void cubinet_raise(const char* classes, const char* message);
__CUBINET_NORETURN void cubinet_throw(const cubinet_abi::Exception*);
__CUBINET_NORETURN void cubinet_rethrow();

/// When a call raises, `undo(object)` runs in place of a destructor, until it is removed.
void cubinet_add_cleanup(void (*undo)(void*), void* object);
void cubinet_remove_cleanup(void* object);
}

#define __CUBINET_OUT_OF_RANGE "IndexError std::out_of_range std::logic_error"
#define __CUBINET_LENGTH_ERROR "ValueError std::length_error std::logic_error"
#define __CUBINET_INVALID_ARGUMENT "ValueError std::invalid_argument std::logic_error"
#define __CUBINET_RUNTIME_ERROR "RuntimeError std::runtime_error"

namespace __cubinet {
/// A class and its public bases. source/exceptions.cpp names it `__bases` in the user's classes.
template <class Own, class... Direct>
struct Bases {
  using Self = Own;
};
}  // namespace __cubinet

namespace std {
class exception {
 public:
  using __bases = __cubinet::Bases<exception>;
  using __library = exception;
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

/// For what kernels may call too.
__CUBINET_NORETURN inline void raise_anywhere(const char* classes, const char* message) {
#ifdef __CUBINET_GLUE
  cubinet_raise(classes, message);
#else
  __trap();
  __builtin_unreachable();
#endif
}

/// Has `Guard::undo` called if the call raises before `cubinet_remove_cleanup(guard)`.
template <class Guard>
void undo_on_raise(Guard* guard) {
  cubinet_add_cleanup([](void* object) { static_cast<Guard*>(object)->undo(); }, guard);
}

template <class Guard>
void end_guard(Guard* guard) {
  cubinet_remove_cleanup(guard);
  guard->undo();
}

// Only one thread at a time is in the interpreter.
template <class Count>
void add_reference(Count& count) {
  ++count;
}
template <class Count>
bool drop_reference(Count& count) {
  return --count == 0;
}

template <class Type>
using Plain = std::remove_cvref_t<Type>;
template <class Base>
using Raising = Base;

template <class Type>
constexpr const char* signature_with() {
  return __PRETTY_FUNCTION__;  // `... [with Type = name]`
}

/// One of ours is thrown as its names and its text, and a handler makes another of those.
template <class Type, class = void>
__CUBINET_CONSTANT bool is_library_exception = false;
template <class Type>
__CUBINET_CONSTANT bool
    is_library_exception<Type, std::enable_if_t<std::is_same_v<Type, typename Type::__library>>> =
        true;

/// Looks among a class and its public bases for the one whose `signature_with` is `wanted`.
template <class Whole>
struct BaseSearch {
  template <class Part>
  bool find(Part* part) {
    found = (void*)part;
    // A base that the class has twice is not one that catches it.
    return (std::is_convertible_v<Whole*, Part*> && strcmp(wanted, signature_with<Part>()) == 0) ||
           in_bases(part, 0);
  }
  template <class Part>
  auto in_bases(Part* part, int) -> decltype(typename Part::__bases(), true) {
    return in_each(part, typename Part::__bases());
  }
  bool in_bases(const volatile void*, long) { return false; }
  template <class Part, class Own, class... Direct>
  bool in_each(Part* part, Bases<Own, Direct...>) {
    if constexpr (std::is_same_v<Part, Own>)
      return (in_base<Direct>(part) || ...);
    else  // it has only inherited the list
      return in_base<Own>(part);
  }
  template <class Base, class Part>
  bool in_base(Part* part) {
    if constexpr (std::is_convertible_v<Part*, Base*>) return find<Base>(part);
    return false;
  }

  const char* wanted;
  void* found = nullptr;
};

/// An object of any other type, on its way to a handler.
struct ThrownObject {
  virtual ~ThrownObject() = default;
  /// The object or its base whose `signature_with` is this, or else null.
  virtual void* as(const char* signature) = 0;
  /// If it converts to a pointer to that type, with those qualifiers, the address of the result.
  virtual void* as_pointer_to(const char* signature, bool is_const, bool is_volatile) = 0;
  int handlers = 0;
};

template <class Type>
struct ThrownOf : ThrownObject {
  template <class Given>
  explicit ThrownOf(Given&& given) : object(std::forward<Given>(given)) {}

  void* as(const char* signature) override {
    BaseSearch<Type> search{signature};
    return search.find(std::addressof(object)) ? search.found : nullptr;
  }

  void* as_pointer_to(const char* signature, bool is_const, bool is_volatile) override {
    using Pointee = std::remove_pointer_t<Type>;
    if constexpr (std::is_pointer_v<Type> && !std::is_function_v<Pointee>) {
      if (std::is_const_v<Pointee> > is_const || std::is_volatile_v<Pointee> > is_volatile)
        return nullptr;
      BaseSearch<std::remove_cv_t<Pointee>> search{signature, (void*)object};
      if (strcmp(signature, signature_with<void>()) != 0 &&
          !search.find((std::remove_cv_t<Pointee>*)object))
        return nullptr;
      return &(converted = search.found);
    }
    return std::is_same_v<Type, decltype(nullptr)> ? &converted : nullptr;
  }

  Type object;
  void* converted = nullptr;
};

struct Thrower {
  template <class Given>
  __CUBINET_NORETURN Never operator=(Given&& given) const {
    using Type = std::decay_t<Given>;
    if constexpr (is_library_exception<Type>) {
      cubinet_raise(given.Type::__classes(), given.what());
    } else {
      auto* thrown = new ThrownOf<Type>(std::forward<Given>(given));
      cubinet_abi::Exception described{"RuntimeError", "Caught an unknown exception!", thrown};
      if constexpr (std::is_convertible_v<Type*, const std::exception*>) {
        const std::exception& standard = thrown->object;
        described.classes = standard.__classes(), described.message = standard.what();
      } else if constexpr (std::__is_among<Type, const char*, char*>) {
        described.message = thrown->object;
      }
      cubinet_throw(&described);
    }
#ifdef __CUBINET_MARKS_DESTRUCTORS
    return {};
#endif
  }
};

}  // namespace __cubinet

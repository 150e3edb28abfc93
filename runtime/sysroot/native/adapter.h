// What the stand-ins for torch, pybind11 and Paddle need besides the real standard library. Under
// NVRTC, they get the same from stand_ins/prelude.h.
#pragma once

#include <cubinet/library_abi.h>
#include <cubinet/native/library.h>
#include <cubinet/probe.h>

#define __CUBINET_NATIVE
#define __CUBINET_CONSTANT constexpr
#define __CUBINET_KEPT extern "C" __attribute__((used, cold, minsize))
/// The optimiser's time grows with the square of a function's length.
#define __CUBINET_RUNS_ONCE __attribute__((optnone))
#define __CUBINET_TEXT(...) #__VA_ARGS__
#define __CUBINET_PASTE(left, right) left##right
#define __CUBINET_UNWRAP(...) __VA_ARGS__

/// See support.cpp. `classes` is as `Raisable` has it. With no C++ class in it, it is torch's.
extern "C" [[noreturn]] void cubinet_raise(const char* classes, const char* message);
/// Keeps the exception that is being handled, and raises it when the call from Python ends.
extern "C" void cubinet_defer_error();

struct __half;
struct __nv_bfloat16;

namespace std {

template <class Type, class... Others>
constexpr bool __is_among = (is_same_v<Type, Others> || ...);
template <class Type>
using __if_iterator =
    enable_if_t<!is_void_v<typename iterator_traits<Type>::iterator_category>, int>;

class __with_message : public exception {
 public:
  explicit __with_message(const string& message) : message_(message) {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  runtime_error message_;
};

}  // namespace std

#pragma clang force_cuda_host_device begin
#include <cubinet/portable.h>

namespace __cubinet {

template <class Type>
using Plain = std::remove_cv_t<std::remove_reference_t<Type>>;

template <class Base>
struct WithRaisable : Base, cubinet_abi::Raisable {
  using Base::Base;
};
template <class Base>
using Raising =
    std::conditional_t<std::is_base_of_v<cubinet_abi::Raisable, Base>, Base, WithRaisable<Base>>;

template <class Type>
constexpr const char* signature_with() {
  return __PRETTY_FUNCTION__;  // `... [Type = name]`
}

/// A destructor must not throw.
template <class Guard>
void end_guard(Guard* guard) noexcept {
  try {
    guard->undo();
  } catch (...) {
    cubinet_defer_error();
  }
}

template <class Count>
void add_reference(Count& count) {
  __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
}
template <class Count>
bool drop_reference(Count& count) {
  return __atomic_sub_fetch(&count, 1, __ATOMIC_ACQ_REL) == 0;
}

/// The limits of a small real, but for those that `__CUBINET_FLOAT_LIMITS` adds.
template <class Type, int bits, int exponent_bits>
struct SmallLimits : std::numeric_limits<float> {
  static constexpr bool is_iec559 = bits != 8;  // bfloat16 is not IEEE's
  static constexpr int digits = bits;
  // The logarithm of 2 is 0.30103.
  static constexpr int digits10 = (bits - 1) * 30103 / 100000;
  static constexpr int max_digits10 = 2 + bits * 30103 / 100000;
  static constexpr int max_exponent = (1 << exponent_bits) / 2;
  static constexpr int min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = max_exponent * 30103 / 100000;
  static constexpr int min_exponent10 = (min_exponent - 1) * 30103 / 100000;
  static Type round_error() noexcept { return Type(0.5f); }
};

}  // namespace __cubinet
#pragma clang force_cuda_host_device end

namespace std {
template <class Type, int bits, int exponent_bits, bool>
using __limits = __cubinet::SmallLimits<Type, bits, exponent_bits>;
}

#define __CUBINET_EXCEPTION(name, Base, classes)                                         \
  class name : public ::__cubinet::Raising<Base> {                                       \
   public:                                                                               \
    explicit name(const ::std::string& message) : ::__cubinet::Raising<Base>(message) {} \
    const char* __classes() const override { return classes; }                           \
  };

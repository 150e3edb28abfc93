// TORCH_CHECK and its relatives, old and new.
#pragma once

#include <cubinet/std/ostream.h>
#include <cubinet/torch/request.h>

namespace c10 {
template <class... Parts>
__noinline__ std::string str(const Parts&... parts) {
  std::ostringstream stream;
  (void)(stream << ... << parts);
  return stream.str();
}

class __with_plain_text : public std::__with_message {
 public:
  using __with_message::__with_message;
  const char* what_without_backtrace() const noexcept { return what(); }
  std::string msg() const { return what(); }
};
__CUBINET_EXCEPTION(Error, __with_plain_text, "RuntimeError c10::Error")
}  // namespace c10

namespace __cubinet {

template <class... Parts>
[[noreturn]] __noinline__ void fail_with(const char* python_class, Parts... parts) {
  cubinet_raise(python_class, c10::str(parts...).c_str());
}

[[noreturn]] inline void fail(const char* python_class, const char* fallback) {
  cubinet_raise(python_class, fallback);
}
[[noreturn]] inline void fail(const char* python_class, const char*, const char* message) {
  cubinet_raise(python_class, message);
}
/// Literals of any length share one instantiation.
template <class... Parts>
[[noreturn]] void fail(const char* python_class, const char*, const Parts&... parts) {
  fail_with<std::conditional_t<std::is_array_v<Parts>, std::decay_t<const Parts>, const Parts&>...>(
      python_class, parts...);
}

}  // namespace __cubinet

#define __CUBINET_CHECK(python_class, condition, ...)                                     \
  if (!(condition)) {                                                                     \
    ::__cubinet::fail(python_class, "Expected " #condition " to be true, but got false.", \
                      ##__VA_ARGS__);                                                     \
  }
#define TORCH_CHECK(...) __CUBINET_CHECK("RuntimeError", __VA_ARGS__)
#define TORCH_CHECK_VALUE(...) __CUBINET_CHECK("ValueError", __VA_ARGS__)
#define TORCH_CHECK_TYPE(...) __CUBINET_CHECK("TypeError", __VA_ARGS__)
#define TORCH_CHECK_INDEX(...) __CUBINET_CHECK("IndexError", __VA_ARGS__)
#define TORCH_CHECK_NOT_IMPLEMENTED(...) __CUBINET_CHECK("NotImplementedError", __VA_ARGS__)
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#ifdef NDEBUG
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY(...)
#else
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#endif
#define AT_CHECK TORCH_CHECK
#define AT_ASSERT(...)       \
  do {                       \
    TORCH_CHECK(__VA_ARGS__) \
  } while (false)
#define AT_ASSERTM AT_ASSERT
#define THArgCheck(condition, position, ...) AT_ASSERT(condition, __VA_ARGS__)
#define AT_ERROR(...) ::__cubinet::fail("RuntimeError", "", __VA_ARGS__)
#define C10_THROW_ERROR(kind, message) ::__cubinet::fail(#kind, "", message)

#define __CUBINET_COMPARE(left, op, right)                                                    \
  TORCH_CHECK((left)op(right), "Check failed: " #left " " #op " " #right " (", left, " vs. ", \
              right, ")")
#define TORCH_CHECK_EQ(left, right) __CUBINET_COMPARE(left, ==, right)
#define TORCH_CHECK_NE(left, right) __CUBINET_COMPARE(left, !=, right)
#define TORCH_CHECK_LT(left, right) __CUBINET_COMPARE(left, <, right)
#define TORCH_CHECK_LE(left, right) __CUBINET_COMPARE(left, <=, right)
#define TORCH_CHECK_GT(left, right) __CUBINET_COMPARE(left, >, right)
#define TORCH_CHECK_GE(left, right) __CUBINET_COMPARE(left, >=, right)

#define TORCH_WARN(...) ::__cubinet::request(::__cubinet::calls::warn(), ::c10::str(__VA_ARGS__));
#define AT_WARN TORCH_WARN
#define TORCH_WARN_ONCE(...)                                    \
  {                                                             \
    static bool __warned = false;                               \
    if (!std::exchange(__warned, true)) TORCH_WARN(__VA_ARGS__) \
  }

#define CUDA_KERNEL_ASSERT(condition) \
  ((condition) ? (void)0 : __assertfail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1));
#define C10_HOST
#define C10_DEVICE
#define C10_HOST_DEVICE
#define TORCH_API
#define C10_API
#define C10_EXPORT
#define C10_UNUSED [[maybe_unused]]
#define C10_ALWAYS_INLINE __forceinline__
#define C10_RESTRICT __restrict__
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define C10_STRINGIZE(...) __CUBINET_TEXT(__VA_ARGS__)
#define C10_CONCATENATE(left, right) __CUBINET_PASTE(left, right)

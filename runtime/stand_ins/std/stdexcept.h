// Each class names the Python exception that pybind11 would raise for it.
#pragma once

#include <cubinet/std/string.h>

#define __CUBINET_EXCEPTION(name, Base, python_class)                    \
  class name : public Base {                                             \
   public:                                                               \
    explicit name(const ::std::string& message) : Base(message) {}       \
    const char* __python_class() const override { return python_class; } \
  };

namespace std {

class __with_message : public exception {
 public:
  explicit __with_message(const string& message) : message_(message) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  string message_;
};

__CUBINET_EXCEPTION(logic_error, __with_message, "RuntimeError")
__CUBINET_EXCEPTION(invalid_argument, logic_error, "ValueError")
__CUBINET_EXCEPTION(domain_error, logic_error, "ValueError")
__CUBINET_EXCEPTION(length_error, logic_error, "ValueError")
__CUBINET_EXCEPTION(out_of_range, logic_error, "IndexError")
__CUBINET_EXCEPTION(runtime_error, __with_message, "RuntimeError")
__CUBINET_EXCEPTION(range_error, runtime_error, "ValueError")
__CUBINET_EXCEPTION(overflow_error, runtime_error, "OverflowError")
__CUBINET_EXCEPTION(underflow_error, runtime_error, "RuntimeError")

class bad_alloc : public exception {
 public:
  const char* what() const noexcept override { return "std::bad_alloc"; }
  const char* __python_class() const override { return "MemoryError"; }
};

}  // namespace std

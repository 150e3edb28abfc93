// Each class names the Python exception that pybind11 would raise for it, itself, and its bases.
#pragma once

#include <cubinet/std/string.h>

#define __CUBINET_EXCEPTION(name, Base, classes)                   \
  class name : public Base {                                       \
   public:                                                         \
    explicit name(const ::std::string& message) : Base(message) {} \
    const char* __classes() const override { return classes; }     \
  };
#define __CUBINET_PLAIN_EXCEPTION(name, python_class, text)                        \
  class name : public exception {                                                  \
   public:                                                                         \
    const char* what() const noexcept override { return text; }                    \
    const char* __classes() const override { return python_class " std::" #name; } \
  };

namespace std {

class __with_message : public exception {
 public:
  explicit __with_message(const string& message) : message_(message) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  string message_;
};

__CUBINET_EXCEPTION(logic_error, __with_message, "RuntimeError std::logic_error")
__CUBINET_EXCEPTION(invalid_argument, logic_error, "ValueError")
__CUBINET_EXCEPTION(domain_error, logic_error, "ValueError std::domain_error std::logic_error")
__CUBINET_EXCEPTION(length_error, logic_error, "ValueError")
__CUBINET_EXCEPTION(out_of_range, logic_error, "IndexError")
__CUBINET_EXCEPTION(runtime_error, __with_message, "RuntimeError")
__CUBINET_EXCEPTION(range_error, runtime_error, "ValueError std::range_error std::runtime_error")
__CUBINET_EXCEPTION(overflow_error, runtime_error,
                    "OverflowError std::overflow_error std::runtime_error")
__CUBINET_EXCEPTION(underflow_error, runtime_error,
                    "RuntimeError std::underflow_error std::runtime_error")
__CUBINET_PLAIN_EXCEPTION(bad_alloc, "MemoryError", "std::bad_alloc")

}  // namespace std

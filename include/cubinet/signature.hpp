// What the compiler found out about a kernel.
#pragma once

#include <cstddef>
#include <cubinet/dtype.hpp>
#include <cubinet/export.hpp>
#include <string>
#include <vector>

namespace cubinet {

struct Parameter {
  enum class Kind : unsigned char { pointer, scalar, structure };
  /// What more is known of a structure. Any of them also takes its bytes.
  enum class Form : unsigned char {
    plain,
    array,   ///< or a vector type. Its one member stands for each element
    view,    ///< its members are a pointer, with an element's `size`, and the sizes and strides
    untyped  ///< from a binary that gives only its size. An integer `dtype` rules out a real
  };

  std::string name;  ///< empty if the source gives none, or hides it in a macro
  std::string type;  ///< as C++, such as `const float*`
  Kind kind = Kind::structure;
  DType dtype = DType::any;   ///< of a scalar, or of the elements behind a pointer
  std::size_t size = 0;       ///< of the parameter itself, in bytes
  std::size_t alignment = 1;  ///< that a pointer's target needs
  bool read_only = false;     ///< a pointer to const
  Form form = Form::plain;
  std::size_t offset = 0;  ///< of a member
  /// Of a plain struct, if the compiler can list them. For a `T**`, the `T*`.
  std::vector<Parameter> members{};

  bool operator==(const Parameter&) const = default;
};

struct CUBINET_EXPORT Signature {
  std::string name;  ///< qualified, with template arguments
  std::vector<Parameter> parameters;

  /// Such as `scale(const float* x, int n)`.
  [[nodiscard]] std::string to_string() const;
  bool operator==(const Signature&) const = default;
};

struct KernelInfo {
  Signature signature;
  std::string symbol;  ///< its name in the cubin
  int registers = 0;
  int static_shared_mem = 0;
  int max_threads_per_block = 0;
  int spill_bytes = 0;  ///< that its code stores to local memory for want of registers
};

}  // namespace cubinet

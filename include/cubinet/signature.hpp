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

  std::string name;  ///< empty if the source gives none, or hides it in a macro
  std::string type;  ///< as C++, such as `const float*`
  Kind kind = Kind::structure;
  DType dtype = DType::any;   ///< of a scalar, or of the elements behind a pointer
  std::size_t size = 0;       ///< of the parameter itself, in bytes
  std::size_t alignment = 1;  ///< that a pointer's target needs
  bool read_only = false;     ///< a pointer to const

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
};

}  // namespace cubinet

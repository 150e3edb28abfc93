// What Clang's worker says of a file, besides its code.
#pragma once

#include <optional>

#include "runtime/source/outline.hpp"

namespace cubinet::detail {

/// See extension/clang_repairs.hpp.
struct ClangRepair {
  enum class Kind : char {
    none,
    array_initialiser,  ///< where the array has a variable length
    late_static,        ///< on a function that was declared without
    register_name,      ///< such as `%laneid`, in assembly language that has operands
    member_template,    ///< which is named without the word `template`
    braced_launch,      ///< as in `<<<{2, 2}, {32, 8}>>>`
    sized_extern,       ///< a `__shared__` variable, which nvcc takes for a definition
    stray_unroll,       ///< a pragma with no loop after it
    operands_comma,     ///< which is missing in assembly language
    copied_builtin,     ///< as in `auto at = threadIdx`
    // The marks that a function's template has.
    device = 'D',
    host_and_device = 'B',
    global = 'G',
  };

  Kind kind = Kind::none;
  // Where it is spelled, which may be in a macro.
  std::size_t file = 0;
  std::size_t offset = 0;
};

/// CUB's host code constructs an item to start a sum with. nvcc lets it, even if that constructor
/// is only the device's. Where this macro is defined, such a one is the host's too.
inline constexpr const char* constructing_on_the_host = "__CUBINET_CONSTRUCTS_ON_THE_HOST";

struct ClangError {
  std::string message;
  /// The nearest place in the user's files, if there is one.
  std::int64_t file = -1;
  std::size_t offset = 0;
  std::string header_place{};    ///< `name:line`, if the error itself lies elsewhere
  std::string missing_header{};  ///< if that is the error
  /// For a name that was not found, or a call that fits no overload: it, and its class or
  /// namespace.
  std::string name{};
  std::string scope{};
  bool is_unknown_name = false;
  ClangRepair repair{};
  int arguments = -1;             ///< of a call, if their number is what is wrong
  bool is_of_a_stand_in = false;  ///< the error, or a candidate, lies in one
  /// Device code calls one of the user's host functions, or the reverse.
  bool calls_the_other_side = false;
  bool is_stricter_than_nvcc = false;
  std::string function{};  ///< the user's device function whose body has it, if that is no kernel
};

/// A kernel or a device variable.
struct DeviceEntity {
  std::string symbol;
  std::string identifier;
  /// What names it from outside. Empty if NVRTC cannot be asked for it.
  std::string expression{};
  bool is_kernel = true;
  std::vector<std::size_t> parameter_sizes{};
  std::size_t alignment = 1;  ///< the greatest of its parameters'
};

struct ClangReport {
  std::vector<ClangError> errors;
  Fields warnings;  ///< for each, its file, line, number and message
  std::vector<DeviceEntity> entities;
  Outline outline;
  bool has_mutable_device_variables = false;
  Fields imports;  ///< what it needs of the runtime
  Fields exports;  ///< its C functions
  bool starts_threads = false;
  bool uses_openmp = false;
};

std::string encode(const ClangReport& report);
/// Only for what this same build encoded.
ClangReport decode_clang_report(std::string_view bytes);

}  // namespace cubinet::detail

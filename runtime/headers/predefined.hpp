// The macros that a source sees under g++ and nvcc. stand_ins/predefined.txt is their table.
//
// They are given to the user's files alone, under other names. CUDA's own headers would take
// `__GNUC__` as a promise of a host compiler, and need `__CUDA_ARCH__` in every pass.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "runtime/nvrtc/host_flags.hpp"

namespace cubinet::detail {

class Predefined {
 public:
  using Words = Switches;

  /// `conditions` are those of the table that hold, besides the platform's. The `withdrawn`
  /// families are left out.
  Predefined(Words conditions, const Words& withdrawn);

  /// Whether this word of a source must be renamed, which then makes it one of `definitions`.
  bool claim(std::string_view word, bool in_library);

  [[nodiscard]] std::string definitions() const;

  /// For each family that may be withdrawn, its macros that were claimed.
  [[nodiscard]] std::map<std::string, Words> families() const;

 private:
  struct Row {
    std::string_view family;
    std::string_view parameters;
    std::string_view value;  ///< empty if the macro is not defined
  };

  std::unordered_map<std::string_view, Row> rows_;
  std::map<std::string_view, Row> prefixes_;
  std::map<std::string, Row, std::less<>> claimed_;
};

}  // namespace cubinet::detail

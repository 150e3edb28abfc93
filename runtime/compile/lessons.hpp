#pragma once

#include <set>

#include "runtime/base/fields.hpp"
#include "runtime/nvrtc/host_flags.hpp"
#include "runtime/rewrite/host_code.hpp"

namespace cubinet::detail {

/// What failed runs have taught about a file. Another compile of that file may start from it.
struct Lessons {
  Fields includes{};                  ///< that macros make, for `SourceTree::completed`
  std::set<std::string> operators{};  ///< and other names that macros paste together
  Switches withdrawn{};               ///< families of stand_ins/predefined.txt
  std::set<std::string> empty_headers{};
  LeftOut left_out{};
  std::set<std::string> forgotten_headers{};  ///< which the source uses with no include
  bool has_designators = false;  ///< which g++ and nvcc take in C++17, and NVRTC only in C++20
  bool hides_nvrtc = false;      ///< as in `Rewrites`
};

}  // namespace cubinet::detail

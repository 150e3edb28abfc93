#pragma once

#include <set>

#include "runtime/base/fields.hpp"
#include "runtime/nvrtc/host_flags.hpp"
#include "runtime/source/repairs.hpp"

namespace cubinet::detail {

/// What failed runs have taught about a file. The passes over its kernels start from what its host
/// pass learned.
struct Lessons {
  std::vector<Repair> repairs;
  Fields includes;                  ///< that macros make, for `SourceTree::completed`
  std::set<std::string> operators;  ///< and other names that macros paste together
  Switches withdrawn;               ///< families of stand_ins/predefined.txt
  std::set<std::string> empty_headers;
  bool needs_driver_header = false;
  bool has_designators = false;  ///< which g++ and nvcc take in C++17, and NVRTC only in C++20
  bool hides_nvrtc = false;      ///< as in `Rewrites`

  bool operator==(const Lessons&) const = default;
};

std::string encode(const Lessons& lessons);
/// Only for what this same build encoded.
Lessons decode_lessons(std::string_view text);

}  // namespace cubinet::detail

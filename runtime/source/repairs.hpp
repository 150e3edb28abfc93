// Rewrites of host code that g++ accepts and NVRTC does not, made where NVRTC has complained.
// stand_ins/repairs.h defines the macros that they use.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/source/edits.hpp"

namespace cubinet::detail {

struct Repair {
  enum class Kind : std::uint8_t {
    global,  ///< with a dynamic initialiser
    local,   ///< the same for a `static` in a function, or a `thread_local` there
    array,   ///< of variable length
    launch,  ///< with an argument that has its own copy constructor or destructor
  };

  Kind kind;
  std::size_t file;
  std::size_t token;  ///< the variable's name, or the start of `<<<`

  bool operator==(const Repair&) const = default;
};

/// Whether that kind of construct is at `token`, in a form whose meaning a rewrite can keep.
bool can_repair(Repair::Kind kind, Tokens tokens, std::size_t token);

/// Makes those of `repairs` that are in `file`. Each is known to NVRTC by its index.
void apply_repairs(const std::vector<Repair>& repairs, std::size_t file, Tokens tokens,
                   Edits& edits);

}  // namespace cubinet::detail

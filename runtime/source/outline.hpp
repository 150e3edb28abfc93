// Where a file's declarations lie, as Clang found them.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/base/fields.hpp"

namespace cubinet::detail {

struct Outlined {
  enum class Kind : std::uint8_t {
    device,  ///< a kernel may reach it with no name of it in sight
    named,   ///< a type, a constant or a `constexpr` function
    kernel,
    host,
    member,     ///< a host function within a class
    essential,  ///< the same, but the class is another without its declaration
  };

  Kind kind = Kind::device;
  std::size_t file = 0;
  // Each is the offset of a token. A macro's use counts as a whole.
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t body = 0;  ///< of a member: its first initialiser, or else its brace; 0 for none
  Fields names{};
};

using Outline = std::vector<Outlined>;

}  // namespace cubinet::detail

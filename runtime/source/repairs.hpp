// Rewrites of host code that g++ accepts and NVRTC does not, made where NVRTC has complained.
// stand_ins/repairs.h defines the macros that they use.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/source/edits.hpp"

namespace cubinet::detail {

struct Repair {
  enum class Kind : std::uint8_t {
    global,    ///< with a dynamic initialiser
    local,     ///< the same for a `static` in a function, or a `thread_local` there
    array,     ///< of variable length
    launch,    ///< with an argument that has its own copy constructor or destructor
    constant,  ///< that holds the address of a host function, and so must stay out of the cubin
  };

  Kind kind;
  std::size_t file;
  std::size_t token;   ///< the variable's name, or the start of `<<<`
  int expansion = -1;  ///< if the token is in the text of one

  bool operator==(const Repair&) const = default;
};

/// A statement whose macros hide what needs a repair. One run has NVRTC show their expansion, which
/// takes the statement's place from then on.
struct Expansion {
  std::size_t file;
  std::size_t first;
  std::size_t last;
  std::optional<std::string> text{};

  /// Comes before the text in the log, and is followed by the expansion's index and a space.
  static constexpr std::string_view mark = "\"cubinet_expansion ";
};

/// The statement, or the use of a macro that is like one, which has the word `at`.
std::optional<Expansion> statement_to_expand(std::size_t file, Tokens tokens, std::size_t at);

/// Whether that kind of construct is at `token`, in a form whose meaning a rewrite can keep.
bool can_repair(Repair::Kind kind, Tokens tokens, std::size_t token);

/// Makes those of `repairs` that are in `file`. Each is known to NVRTC by its index.
void apply_repairs(const std::vector<Repair>& repairs, const std::vector<Expansion>& expansions,
                   std::size_t file, Tokens tokens, Edits& edits);

}  // namespace cubinet::detail

// Finds the bodies of kernels, however they are declared, so that a pass can leave them out.
#pragma once

#include <optional>

#include "runtime/rewrite/edits.hpp"
#include "runtime/source/macro_index.hpp"

namespace cubinet::detail {

class KernelBodies {
 public:
  struct Body {
    std::size_t open;  ///< the index of its `{`
    /// The macro that may stand for `__global__`, with its arguments. Only the compiler knows if
    /// it does. This is empty where the word itself is written.
    Tokens macro;
  };

  /// With `macros_hide_braces`, no body's end is certain. The index must outlive this.
  KernelBodies(const MacroIndex& macros, bool macros_hide_braces);

  /// Far quicker than reading its tokens.
  [[nodiscard]] bool may_be_in(std::string_view text) const;
  [[nodiscard]] std::vector<Body> find(Tokens tokens) const;

  /// Makes each kernel return at once, unless stand_ins/groups.h wants its body. A body whose end
  /// is certain is discarded too, so that a template's is never instantiated.
  void skip(Tokens tokens, Edits& edits) const;

 private:
  [[nodiscard]] std::optional<std::size_t> end_of_head(Tokens tokens, std::size_t start) const;

  const MacroIndex& macros_;
  bool macros_hide_braces_;
  std::set<std::string_view> openers_;  ///< `__global__`, and the macros that may bring it
  std::set<std::string_view> enders_;   ///< what may end a declaration
};

}  // namespace cubinet::detail

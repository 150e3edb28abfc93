// Reads PTX's `.loc` directives, and keeps what they say of the user's own files.
#pragma once

#include <map>
#include <tuple>

#include "runtime/ir/module.hpp"
#include "runtime/ir/ptx_outline.hpp"

namespace cubinet::detail::ir {

class PositionTable {
 public:
  /// Only the files that `outline` lists count as the user's.
  PositionTable(const ptx::Outline& outline, Sources& sources);

  /// `directive` is what follows `.loc` on its line, within the function `symbol`. Gives the
  /// innermost place that is the user's, or `none`.
  Index read(std::string_view directive, std::string_view symbol);

 private:
  using Place = std::array<std::uint64_t, 3>;  ///< a file, a line and a column

  Index name_of_function(std::string_view symbol);

  Sources& sources_;
  std::map<std::uint64_t, Index> files_;
  std::map<std::string_view, std::string> strings_;  ///< by their labels
  std::map<std::string_view, Index> functions_;
  std::map<Place, Index> latest_;  ///< what `inlined_at` refers to
  std::map<std::tuple<Index, std::int32_t, Index, Index>, Index> known_;
};

}  // namespace cubinet::detail::ir

// `load_kernel` gives NVRTC a whole file, with any host code that it has. What NVRTC cannot read of
// that is left out. With no Clang, declarations are found by their tokens.
#pragma once

#include <map>

#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

struct FileLine {
  std::size_t file;
  int line;
};

struct LeftOut {
  /// Of the files that lost something, by their indices. Lines and directives stay.
  std::map<std::size_t, std::string> texts;
  std::set<std::string> words;  ///< in what is gone
};

/// Leaves out the host code at those lines: a statement, a function's body, or else a whole
/// declaration, as far as device code cannot silently change for it. `needed` is text whose names
/// must stay too, and has the flags' macros.
LeftOut leave_out_host_code(const SourceTree& tree, std::string_view needed,
                            const std::vector<FileLine>& lines);

/// Leaves out every declaration that no device code names.
LeftOut leave_out_all_host_code(const SourceTree& tree, std::string_view needed);

}  // namespace cubinet::detail

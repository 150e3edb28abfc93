// The assembler's errors, as in inline PTX, name only a line of the PTX that NVRTC made.
#pragma once

#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

bool has_errors_in_ptx(std::string_view log);

/// The log with each such error at the user's line. `ptx` is what was assembled, and has line
/// information.
std::string place_errors_in_ptx(std::string_view log, std::string_view ptx, const SourceTree& tree);

/// The user's file, by the name that line information has for it. NVRTC puts the worker's folder,
/// which is the root, before each.
inline const SourceFile* find_by_line_information(const SourceTree& tree, std::string_view name) {
  return tree.find(name.substr(name.find_first_of("/\\") + 1));
}

}  // namespace cubinet::detail

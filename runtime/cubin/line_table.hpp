// The names of source files in a cubin's line information, which is DWARF's.
#pragma once

#include <functional>
#include <string>

namespace cubinet::detail::cubin {

/// Gives each file the path that `rename` returns for it, unless that is empty. A cubin that has no
/// such table, or one of an unknown form, stays as it is.
void rename_files(std::string& cubin, const std::function<std::string(std::string_view)>& rename);

}  // namespace cubinet::detail::cubin

#pragma once

#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// What the linker calls the object of a source. The names sort as the sources do.
std::string object_name(std::size_t index);

/// Those that LLD's log says are undefined.
Fields undefined_symbols_in(const std::string& log);

/// Reports what LLD's log says is undefined or defined twice, each at the user's line. `missing`
/// are the libraries that were named and not linked.
[[noreturn]] void report_link_errors(const std::string& log,
                                     const std::vector<const SourceTree*>& trees,
                                     const Fields& missing);

}  // namespace cubinet::detail

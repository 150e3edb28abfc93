// Two orders of evaluation that C++17 promises, and that NVRTC does not keep. With two arguments
// that are not constants, it runs `a.f().g(h(), k())` as h, k, f, g. And it reads the `bool` of
// `done |= f()` before the call. Host code is rewritten to run as under g++.
#pragma once

#include <set>
#include <string>

#include "runtime/source/macro_index.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Each rewritten chain of calls has a variable, named this and then `FILE_LINE_INDEX`.
inline constexpr std::string_view chain_prefix = "__cubinet_object_";

/// `file` makes those names unique. Tokens can mislead, so a chain whose rewrite did not compile is
/// named in `spared`, and left as it is. The prefix alone stands for them all.
std::string sequence_calls(const std::string& text, const MacroIndex& macros, std::size_t file,
                           const std::set<std::string>& spared);

/// What to tell the user about one of `spared`.
std::string warning_of_spared(std::string_view chain, const SourceTree& tree);

}  // namespace cubinet::detail

#pragma once

#include <cstdint>
#include <string>

#include "runtime/compiler/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

enum class HeaderKind : std::uint8_t {
  user,
  cuda,  ///< NVIDIA's, and not installed
  host,  ///< the host's or torch's, with no stand-in
};

struct MissingHeader {
  HeaderKind kind;
  std::string advice;
};

/// What to do, if `wanted` would be in a git submodule that is empty.
std::optional<std::string> explain_empty_submodule(const Path& wanted);

/// `includer` is null if it is not one of the user's files.
MissingHeader explain_missing_header(const std::string& header, const SourceFile* includer,
                                     const SourceTree& tree, const Toolchain& toolchain);

}  // namespace cubinet::detail

// Half of a small kernel's compile goes on the prelude's C, C++ and CUDA libraries.
#pragma once

#include <string_view>

#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Whether leaving those out can at worst make the compile fail, and never change what it means.
/// `more` is the text that is compiled along with the tree.
bool may_do_without_libraries(const SourceTree& tree, std::string_view more);

/// The same for the textures and the CUDA runtime that NVRTC declares itself, in a source that may
/// do without libraries.
bool may_do_without_builtins(const SourceTree& tree, std::string_view more);

}  // namespace cubinet::detail

// Blanks out of a source what some of its kernels do not reach, so that NVRTC reads no host code.
// Lines, columns and directives stay. Names are followed through the tokens, since Clang saw
// neither the kernels' bodies nor the branches for `__CUDA_ARCH__`.
#pragma once

#include "runtime/source/outline.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// How much stays besides the wanted kernels and all device functions and variables.
enum class Reach : std::uint8_t {
  types,           ///< the types and constants that those name
  host_functions,  ///< also the host functions and variables that they name
  everything,      ///< all but the other kernels
};

struct Cut {
  /// Of the files that were cut, by their indices.
  std::map<std::size_t, std::string> texts;
  /// The includes that lay within what is gone, by file and offset.
  std::set<std::pair<std::size_t, std::size_t>> lost_includes;
  /// Those in what stays, in the macros that it uses, and in conditions. `a::b` is one as well.
  std::set<std::string, std::less<>> words;
};

struct CutRequest {
  std::vector<std::size_t> files;              ///< the others stay whole, and are not looked at
  std::set<std::string, std::less<>> kernels;  ///< their plain identifiers
  std::string expressions;                     ///< that NVRTC will be asked for
  std::string definitions;                     ///< the `#define` lines of the flags
  Reach reach = Reach::types;
};

Cut cut_source(const SourceTree& tree, const Outline& outline, const CutRequest& request);

}  // namespace cubinet::detail

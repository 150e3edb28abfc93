// The text that Clang reads: a prelude, the user's files, and our stand-ins under torch's names.
#pragma once

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

struct ClangSource {
  std::string text;
  std::map<std::string, std::string> headers;
  std::string layer;  ///< of sysroot/native, that must come first. Empty for plain C++
};

struct Reading {
  bool is_cuda;
  bool is_for_the_device;
  bool is_precompiled;  ///< the layer, which the text otherwise includes
  int capability;
  std::string more_words;  ///< that macros paste together, as earlier runs have shown
  bool may_be_lean;        ///< see lean_reading.hpp
};

ClangSource clang_source(const Toolchain& toolchain, const Unit& unit, const Reading& reading);

/// For a unit that has torch's own headers: the prelude, and the largest of them that it includes.
/// Nothing if it has none of those, or defines a macro that they would have to see.
std::optional<std::string> precompiled_text(const Toolchain& toolchain, const Unit& unit,
                                            bool is_cuda, int capability);

/// The headers that are not the user's own, or that fit one of theirs only loosely.
std::set<std::string> outside_includes(const SourceTree& tree);

/// The stand-in, such as `torch/all.h`, that serves this header of torch, pybind11 or Paddle.
std::optional<std::string_view> framework_stand_in(const std::string& header);

}  // namespace cubinet::detail

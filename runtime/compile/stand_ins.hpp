// The headers that NVRTC reads in place of the C++ library, the CUDA runtime and torch.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// The files of runtime/headers. cmake/embed.cmake generates this, and `builder_digest`.
std::span<const EmbeddedFile> embedded_headers();

/// The text of one of them, which must exist.
std::string_view embedded_header(std::string_view name);

/// Covers those headers, and our code that decides what a compile gives.
std::string_view builder_digest();

/// The embedded headers under `cubinet/`, their aliases, and adjusted forms of a few of the
/// toolchain's own.
std::map<std::string, std::string> stand_in_headers(const Toolchain& toolchain,
                                                    const SourceTree& tree);

}  // namespace cubinet::detail

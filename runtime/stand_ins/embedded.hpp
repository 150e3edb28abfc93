// The other files of this folder, as data. cmake/embed.cmake generates the definitions.
#pragma once

#include <span>
#include <string_view>

namespace cubinet::detail {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

std::span<const EmbeddedFile> embedded_headers();

/// Covers those files, and our code that decides what a compile gives.
std::string_view builder_digest();

}  // namespace cubinet::detail

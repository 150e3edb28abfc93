#pragma once

#include <string>
#include <string_view>

#include "runtime/base/fields.hpp"
#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

inline constexpr std::size_t digest_size = 32;

/// XXH3-128, as lower-case hexadecimal digits.
std::string digest(std::string_view bytes);

/// That of its bytes, which are read a piece at a time. Nothing if the file cannot be read.
std::optional<std::string> digest_of_file(const Path& path);

/// The digest of the encoded list, so moving bytes from one field to the next changes it.
std::string digest_of(const Fields& fields);

}  // namespace cubinet::detail

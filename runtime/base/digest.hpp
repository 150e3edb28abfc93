#pragma once

#include <string>
#include <string_view>

#include "runtime/base/fields.hpp"

namespace cubinet::detail {

inline constexpr std::size_t digest_size = 32;

/// XXH3-128, as lower-case hexadecimal digits.
std::string digest(std::string_view bytes);

/// The digest of the encoded list, so moving bytes from one field to the next changes it.
std::string digest_of(const Fields& fields);

}  // namespace cubinet::detail

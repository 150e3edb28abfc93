#pragma once

#include <string>
#include <string_view>

#include "cache/fields.hpp"

namespace cubinet::detail {

inline constexpr std::size_t digest_size = 32;

/// XXH3-128, as lower-case hexadecimal digits.
std::string digest(std::string_view bytes);

/// Moving bytes from one field to the next changes it.
inline std::string digest_of(const Fields& fields) { return digest(encode_fields(fields)); }

}  // namespace cubinet::detail

// A list of byte strings as one: each is an 8-byte little-endian length and then its bytes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubinet::detail {

using Fields = std::vector<std::string>;

using EncodedLength = std::array<char, 8>;
EncodedLength encode_length(std::uint64_t length);
std::uint64_t decode_length(const EncodedLength& bytes);

std::string encode_fields(const Fields& fields);

/// Nothing, if `bytes` ends in the middle of a field.
std::optional<Fields> decode_fields(std::string_view bytes);
/// The same, as views of `bytes`.
std::optional<std::vector<std::string_view>> view_fields(std::string_view bytes);

}  // namespace cubinet::detail

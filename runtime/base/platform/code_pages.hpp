#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cubinet::detail {

enum class CodePage : std::uint8_t { utf8, utf16_little, utf16_big, gbk, big5, shift_jis, latin1 };

/// Nothing, if the bytes are not valid in that code page, or the system does not know it.
std::optional<std::string> to_utf8(std::string_view bytes, CodePage page);

}  // namespace cubinet::detail

#include "runtime/base/platform/code_pages.hpp"

#include <array>

#include "runtime/base/platform/windows/system.hpp"

namespace cubinet::detail {
namespace {

std::wstring from_byte_pairs(std::string_view bytes, bool is_big) {
  std::wstring text;
  for (std::size_t i = 0; i < bytes.size() && bytes.size() % 2 == 0; i += 2) {
    const auto first = static_cast<unsigned char>(bytes[i]);
    const auto second = static_cast<unsigned char>(bytes[i + 1]);
    text += static_cast<wchar_t>(is_big ? first << 8U | second : second << 8U | first);
  }
  return text;
}

}  // namespace

std::optional<std::string> to_utf8(std::string_view bytes, CodePage page) {
  // The system converts no UTF-16, which has the zeros.
  constexpr std::array<unsigned, 7> numbers{CP_UTF8, 0, 0, 936, 950, 932, 1252};
  const unsigned number = numbers.at(static_cast<std::size_t>(page));
  std::string text = narrow(number == 0 ? from_byte_pairs(bytes, page == CodePage::utf16_big)
                                        : widen(bytes, number, MB_ERR_INVALID_CHARS),
                            WC_ERR_INVALID_CHARS);
  if (text.empty() && !bytes.empty()) return std::nullopt;
  return text;
}

}  // namespace cubinet::detail

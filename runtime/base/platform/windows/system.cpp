#include "runtime/base/platform/windows/system.hpp"

#include <array>

namespace cubinet::detail {
namespace {

class WindowsCategory final : public std::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return "windows"; }

  [[nodiscard]] std::string message(int code) const override {
    std::array<wchar_t, 512> text{};
    const DWORD size = ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS,
                                        nullptr, static_cast<DWORD>(code), 0, text.data(),
                                        static_cast<DWORD>(text.size()), nullptr);
    const std::string sentence = narrow({text.data(), size});
    return sentence.substr(0, sentence.find_last_not_of(". \r\n") + 1) + " (error " +
           std::to_string(code) + ')';
  }
};

}  // namespace

std::wstring widen(std::string_view bytes, unsigned code_page, DWORD flags) {
  std::wstring text(bytes.size(), L'\0');
  const auto size = static_cast<int>(bytes.size());
  text.resize(::MultiByteToWideChar(code_page, flags, bytes.data(), size, text.data(), size));
  return text;
}

std::string narrow(std::wstring_view text, DWORD flags) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(::WideCharToMultiByte(CP_UTF8, flags, text.data(), static_cast<int>(text.size()),
                                     bytes.data(), static_cast<int>(bytes.size()), nullptr,
                                     nullptr));
  return bytes;
}

const std::error_category& windows_category() {
  static const WindowsCategory category;
  return category;
}

}  // namespace cubinet::detail

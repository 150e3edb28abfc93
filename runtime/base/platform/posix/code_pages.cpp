#include "runtime/base/platform/code_pages.hpp"

#include <iconv.h>

#include <array>

namespace cubinet::detail {

std::optional<std::string> to_utf8(std::string_view bytes, CodePage page) {
  // Windows' variants, since that is where such files come from.
  constexpr std::array names{"UTF-8", "UTF-16LE", "UTF-16BE", "GB18030",
                             "CP950", "CP932",    "CP1252"};
  std::string text(3 * bytes.size(), '\0');
  iconv_t converter = ::iconv_open("UTF-8", names.at(static_cast<std::size_t>(page)));
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  if (unread != 0) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

}  // namespace cubinet::detail

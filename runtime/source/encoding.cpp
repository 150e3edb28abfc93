#include "runtime/source/encoding.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/platform/code_pages.hpp"
#include "runtime/base/text.hpp"
#include "runtime/source/tokens.hpp"

namespace cubinet::detail {
namespace {

bool is_high(char byte) { return static_cast<unsigned char>(byte) >= 0x80; }

bool is_utf8(std::string_view text) { return is_ascii(text) || to_utf8(text, CodePage::utf8); }

/// Source starts with ASCII, so a zero byte gives the order even with no byte order mark.
std::string from_utf16(std::string bytes) {
  if (bytes.size() < 2) return bytes;
  const bool is_little = bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0);
  const bool is_big = bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0);
  if (!is_little && !is_big) return bytes;
  return to_utf8(bytes, is_little ? CodePage::utf16_little : CodePage::utf16_big).value_or(bytes);
}

std::string with_plain_line_ends(std::string bytes) {
  if (bytes.find('\r') == std::string::npos) return bytes;
  std::string text;
  text.reserve(bytes.size());
  char previous = '\0';
  for (const char c : bytes) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return text;
}

/// In GBK, Big5 and Shift-JIS a character's second byte may be that of `\`. At the end of a comment
/// it would silently swallow the next line.
bool ends_in_a_false_backslash(std::string_view line) {
  if (line.size() < 2 || line.back() != '\\' || !is_high(line[line.size() - 2])) return false;
  constexpr std::array pages{CodePage::gbk, CodePage::big5, CodePage::shift_jis};
  return std::any_of(pages.begin(), pages.end(), [&](CodePage page) {
    const auto decoded = to_utf8(line, page);
    return decoded && !decoded->ends_with('\\');
  });
}

/// Literals keep their bytes, as under nvcc, and so do the names of includes.
std::string with_ascii_comments(std::string text) {
  const auto at = [&](std::string_view part) { return text.begin() + (part.data() - text.data()); };
  for (auto line : split(text, '\n')) {
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (ends_in_a_false_backslash(line)) *at(line.substr(line.size() - 1)) = '?';
  }
  auto gap = text.begin();
  for (const Token& token : tokenize(text)) {
    std::replace_if(gap, at(token.text), is_high, '?');
    gap = at(token.text.substr(token.text.size()));
  }
  std::replace_if(gap, text.end(), is_high, '?');
  return text;
}

}  // namespace

std::string decode_source(std::string bytes, const std::string& file) {
  std::string text = from_utf16(std::move(bytes));
  // NVRTC would stop reading at a zero byte, and silently compile only what came before.
  if (text.find('\0') != std::string::npos)
    throw CompileError(
        file + " holds zero bytes, so it is binary or in an unknown encoding.\nSave it as UTF-8.");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  text = with_plain_line_ends(std::move(text));
  return is_utf8(text) ? text : with_ascii_comments(std::move(text));
}

std::vector<std::string> readings_of(const std::string& name) {
  if (is_ascii(name)) return {replace_all(name, "\\", "/")};
  std::vector<std::string> readings;
  // A short name in a code page may happen to be valid UTF-8 too.
  for (const CodePage page :
       {CodePage::utf8, CodePage::gbk, CodePage::big5, CodePage::shift_jis, CodePage::latin1}) {
    if (const auto decoded = to_utf8(name, page))
      readings.push_back(replace_all(*decoded, "\\", "/"));
  }
  return readings;
}

}  // namespace cubinet::detail

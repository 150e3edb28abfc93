#include "runtime/rewrite/literals.hpp"

#include <bit>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

std::string padded(std::uint32_t number, int base, std::size_t width) {
  std::string digits(width, '0');
  for (std::size_t i = width; i-- > 0; number /= base)
    digits[i] = "0123456789abcdef"[number % base];
  return digits;
}

std::string escaped_utf8(std::uint32_t code) {
  const std::uint32_t following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const std::uint32_t lead = following == 0 ? 0 : 0xff80U >> following & 0xffU;
  std::string text = '\\' + padded(lead | code >> 6 * following, 8, 3);
  for (std::uint32_t i = following; i-- > 0;)
    text += '\\' + padded(0x80U | (code >> 6 * i & 0x3fU), 8, 3);
  return text;
}

/// The character that `text` starts with, and its length, if it is UTF-8 beyond ASCII.
std::optional<std::pair<std::uint32_t, std::size_t>> leading_utf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return std::nullopt;
  std::uint32_t code = lead & 0x7fU >> length;
  for (const unsigned char next : text.substr(1, length - 1)) {
    if (std::countl_one(next) != 1) return std::nullopt;
    code = code << 6U | (next & 0x3fU);
  }
  return std::pair(code, length);
}

std::string respelled(std::string_view rest, bool has_prefix) {
  std::string text;
  while (!rest.empty()) {
    std::size_t length = rest[0] == '\\' ? 2 : 1;
    const auto start = rest.substr(0, length);
    const std::size_t digits = start == "\\u" ? 4 : start == "\\U" ? 8 : 0;
    if (is_one_of(start, {"\\e", "\\E"})) {
      text += "\\033";
    } else if (digits != 0 && !has_prefix &&
               rest.find_first_not_of("0123456789abcdefABCDEF", 2) >= 2 + digits) {
      text += escaped_utf8(leading_number<std::uint32_t>(rest.substr(2, digits), 16).value_or(0));
      length += digits;
    } else if (const auto character = has_prefix ? leading_utf8(rest) : std::nullopt) {
      text += "\\U" + padded(character->first, 16, 8);
      length = character->second;
    } else {
      text += start;
    }
    rest.remove_prefix(std::min(length, rest.size()));
  }
  return text;
}

bool is_prefix(Tokens tokens, std::size_t at) {
  return is_one_of(tokens[at].text, {"L", "u", "U", "u8"}) && at + 1 < tokens.size() &&
         tokens[at + 1].kind == Token::Kind::literal && touches(tokens[at], tokens[at + 1]);
}

/// Neighbours, which become one literal. The prefix of any is that of them all.
struct Literals {
  std::size_t end = 0;
  std::string_view prefix;
};

Literals literals_from(Tokens tokens, std::size_t first) {
  Literals run{first, is_prefix(tokens, first - 1) ? tokens[first - 1].text : ""};
  for (; run.end < tokens.size() && tokens[run.end].directive == tokens[first].directive;
       ++run.end) {
    if (is_prefix(tokens, run.end)) {
      run.prefix = tokens[run.end].text;
    } else if (tokens[run.end].kind != Token::Kind::literal) {
      break;
    }
  }
  return run;
}

}  // namespace

void respell_literals(Tokens tokens, Edits& edits) {
  Literals run;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    // A raw string starts with its prefix.
    if (token.kind != Token::Kind::literal || is_word_character(token.text[0])) continue;
    if (i >= run.end) run = literals_from(tokens, i);
    std::string text = respelled(token.text, !run.prefix.empty());
    if (!run.prefix.empty() && !is_prefix(tokens, i - 1)) text.insert(0, concat(' ', run.prefix));
    // The edit puts back the line breaks of what it replaces.
    if (text != token.text) edits.replace(token, token, replace_all(text, "\\\n", ""));
  }
}

}  // namespace cubinet::detail

#include "runtime/ptx/reader.hpp"

#include <array>

#include "runtime/base/text.hpp"

namespace cubinet::detail::ptx {
namespace {
// A table, since PTX is mostly names.
constexpr auto word_parts = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c)
    table[c] = is_word_character(static_cast<char>(c)) || c == '.' || c == '%';
  return table;
}();

bool is_word_part(char c) { return word_parts[static_cast<unsigned char>(c)]; }
}  // namespace

void Reader::advance() {
  // A local copy of the position stays in a register.
  const std::string_view text = text_;
  std::size_t at = position_;
  const auto past = [&](std::string_view end, std::size_t from) {
    const auto found = text.find(end, from);
    return found == std::string_view::npos ? text.size() : found + end.size();
  };
  const auto ahead = [&](char first, char second) {
    return at + 1 < text.size() && text[at] == first && text[at + 1] == second;
  };
  while (at < text.size()) {
    if (static_cast<unsigned char>(text[at]) <= ' ') {
      ++at;
    } else if (ahead('/', '/')) {
      at = past("\n", at);
    } else if (ahead('/', '*')) {
      at = past("*/", at + 2);
    } else {
      break;
    }
  }
  const std::size_t start = at;
  if (at < text.size() && text[at] == '"') {
    at = past("\"", at + 1);
  } else if (at < text.size() && is_word_part(text[at++])) {
    do {
      while (at < text.size() && is_word_part(text[at])) ++at;
    } while (ahead(':', ':') && (at += 2) != 0);
  }
  token_ = {text.data() + start, at - start};
  position_ = at;
}

std::string_view Reader::next() {
  if (done()) throw Unreadable("PTX that ends early");
  const auto token = token_;
  advance();
  return token;
}

void Reader::unexpected(std::string_view wanted) const {
  throw Unreadable(concat("PTX with '", token_, "' in place of '", wanted, "'"));
}

std::uint64_t Reader::number() {
  const bool negative = accept("-");
  const auto token = next();
  const bool hexadecimal =
      token.size() > 2 && token[0] == '0' && contains("xXfFdD", token.substr(1, 1));
  auto digits = hexadecimal ? token.substr(2) : token;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  std::uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, value, hexadecimal ? 16 : 10);
  if (result.ec != std::errc{} || result.ptr != end) {
    throw Unreadable(concat("the PTX number '", token, "'"));
  }
  return negative ? 0 - value : value;
}

std::string_view Reader::rest_of_line() {
  const auto start = static_cast<std::size_t>(token_.data() - text_.data());
  position_ = std::min(text_.find('\n', start), text_.size());
  const auto line = text_.substr(start, position_ - start);
  advance();
  return line;
}

std::string_view Reader::rest_of_statement() {
  const char* start = token_.data();
  while (token_ != ";") next();
  return {start, next().data()};
}

std::string_view Reader::braces() {
  if (token_ != "{") expect("{");
  // Bodies are most of a module, so this goes by memchr to the characters that can matter.
  // The window keeps it linear where one of them is rare.
  constexpr std::size_t window = 1024;
  const char* start = token_.data() + 1;
  for (int depth = 1;;) {
    auto plain = text_.substr(position_, window);
    for (const char mark : {'}', '{', '/', '"'}) plain = plain.substr(0, plain.find(mark));
    position_ += plain.size();
    if (plain.size() == window) continue;
    advance();
    if (done() || (token_ == "}" && --depth == 0)) return {start, next().data()};
    if (token_ == "{") ++depth;
  }
}

std::size_t type_size(std::string_view type) {
  if (type == "pred") return 1;
  if (type == "bf16") return 2;
  if (type == "f16x2" || type == "bf16x2") return 4;
  if (type.empty() || !contains("busf", type.substr(0, 1))) return 0;
  if (!is_one_of(type.substr(1), {"8", "16", "32", "64", "128"})) return 0;
  return leading_number<std::size_t>(type.substr(1)).value_or(0) / 8;
}

}  // namespace cubinet::detail::ptx

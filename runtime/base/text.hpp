// String building and splitting.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cubinet::detail {

/// Joins strings, characters and integers, whatever the locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

template <class Strings>
std::string join(const Strings& strings, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& string : strings) {
    if (!first) text += separator;
    text += string;
    first = false;
  }
  return text;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// As `==`, which calls memcmp for each token of a library that has the right length.
[[gnu::always_inline]] inline bool is_same_word(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || (a[0] == b[0] && a == b));
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto each) { return is_same_word(each, word); });
}

template <class Starts = std::initializer_list<std::string_view>>
bool starts_with_one_of(std::string_view word, const Starts& starts) {
  return std::ranges::any_of(starts, [&](auto start) { return word.starts_with(start); });
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_ascii(std::string_view text) {
  unsigned char bits = 0;  // with no early exit, the loop is vectorised
  for (const unsigned char c : text) bits |= c;
  return bits < 0x80;
}

constexpr bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// A table, for a loop over much text.
constexpr std::array<bool, 256> characters_of(std::string_view characters) {
  std::array<bool, 256> table{};
  for (const unsigned char c : characters) table[c] = true;
  return table;
}

inline bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) &&
         std::all_of(text.begin(), text.end(), is_word_character);
}

/// The number that `text` starts with.
template <class Number = int>
std::optional<Number> leading_number(std::string_view text, int base = 10) {
  Number number{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (result.ec != std::errc{}) return std::nullopt;
  return number;
}

std::string_view trim(std::string_view text);

/// Only ASCII letters change, whatever the locale.
std::string lower_case(std::string_view text);

/// Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);

/// What follows the first `start`, up to the next `end` or the end of the text.
std::optional<std::string_view> between(std::string_view text, std::string_view start,
                                        std::string_view end);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

}  // namespace cubinet::detail

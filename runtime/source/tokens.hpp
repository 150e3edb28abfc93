// C++ preprocessing tokens, with no macro expansion and no evaluation of `#if`.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/text.hpp"

namespace cubinet::detail {

struct Token {
  enum class Kind : std::uint8_t { word, number, literal, header_name, punctuation };

  std::string_view text;  ///< a view into the source; punctuation is one character, `::` or `->`
  Kind kind = Kind::punctuation;
  int line = 0;
  int directive = 0;  ///< 0 in ordinary code, else a number that its directive's tokens share

  bool operator==(std::string_view other) const { return is_same_word(text, other); }
};

using Tokens = std::span<const Token>;

/// Whether nothing lies between them, as in the two tokens of `|=`.
inline bool touches(const Token& left, const Token& right) {
  return left.text.data() + left.text.size() == right.text.data();
}

/// Accepts any text, since unfinished literals are legal inside `#if 0`.
std::vector<Token> tokenize(std::string_view source);
/// Those of its tokens that are in directives, found several times faster.
std::vector<Token> tokenize_directives(std::string_view source);

/// The index of the bracket that closes the `(`, `[` or `{` at `open`, or else `tokens.size()`.
std::size_t closing_bracket(Tokens tokens, std::size_t open);

/// Splits into directives, each starting at its `#`.
std::vector<Tokens> directives(Tokens tokens);

}  // namespace cubinet::detail

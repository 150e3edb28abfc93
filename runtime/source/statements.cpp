#include "runtime/source/statements.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {

std::size_t group_end(Tokens tokens, std::size_t at) {
  if (is_one_of(tokens[at].text, {"(", "[", "{"})) return closing_bracket(tokens, at);
  if (tokens[at] != "<" || at == 0 || tokens[at - 1].kind != Token::Kind::word) return at;
  int depth = 0;
  for (std::size_t i = at; i < tokens.size() && !is_one_of(tokens[i].text, {";", "=", "{"}); ++i) {
    if (tokens[i] == "(") i = std::min(closing_bracket(tokens, i), tokens.size() - 1);
    if (tokens[i] == "<") ++depth;
    if (tokens[i] == ">" && --depth == 0) return i;
  }
  return at;
}

std::size_t find_outside_groups(Tokens tokens, std::size_t at,
                                std::initializer_list<std::string_view> stops) {
  while (at < tokens.size() && !is_one_of(tokens[at].text, stops)) at = group_end(tokens, at) + 1;
  return std::min(at, tokens.size());
}

std::string spell(Tokens tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && !touches(tokens[i - 1], tokens[i])) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

bool has_any(Tokens tokens, std::initializer_list<std::string_view> words) {
  return std::any_of(tokens.begin(), tokens.end(),
                     [&](const Token& token) { return is_one_of(token.text, words); });
}

}  // namespace cubinet::detail

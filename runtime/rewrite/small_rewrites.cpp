#include "runtime/rewrite/small_rewrites.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {

void remove_exceptions(Tokens tokens, Edits& edits) {
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token& next = tokens[i + 1];
    if (token == "throw" && next == "(" && tokens[i + 2] == ")") {
      edits.replace(token, tokens[i + 2], "noexcept");
    } else if (token == "throw") {
      edits.replace(token, token, next == ";" ? "__CUBINET_RETHROW" : "__CUBINET_THROW");
    } else if (token == "try" && is_one_of(next.text, {"{", ":"})) {
      edits.replace(token, token, "");
    } else if (token == "catch" && next == "(") {
      const std::size_t open = closing_bracket(tokens, i + 1) + 1;
      const std::size_t close = open < tokens.size() ? closing_bracket(tokens, open) : open;
      for (; close < tokens.size() && i <= close; ++i) {
        if (tokens[i].directive == token.directive) edits.replace(tokens[i], tokens[i], "");
      }
      if (close < tokens.size()) i = close;
    }
  }
}

void drop_symbol_versions(Tokens tokens, Edits& edits) {
  for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
    if (is_one_of(tokens[i].text, {"asm", "__asm", "__asm__"}) && tokens[i + 1] == "(" &&
        tokens[i + 2].text.starts_with("\".symver") &&
        closing_bracket(tokens, i + 1) < tokens.size())
      edits.replace(tokens[i], tokens[closing_bracket(tokens, i + 1)], "static_assert(true, \"\")");
  }
}

void respell_pragma_macros(Tokens tokens, Edits& edits) {
  for (const Tokens line : directives(tokens)) {
    if (line.size() > 5 && line[1] == "define" && line[3] == "#" && line[4] == "pragma") {
      edits.replace(line[3], line[4], "__CUBINET_PRAGMA(");
      edits.replace(line.back(), line.back(), concat(line.back().text, ')'));
    }
  }
}

void replace_counter(Tokens tokens, Edits& edits) {
  std::size_t start = 0;  // of the directive
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].directive != tokens[start].directive) start = i;
    if (tokens[i] == "__COUNTER__" &&
        (tokens[i].directive == 0 || (i > start + 2 && tokens[start + 1] == "define"))) {
      edits.replace(tokens[i], tokens[i], "__CUBINET_COUNTER");
    }
  }
}

}  // namespace cubinet::detail

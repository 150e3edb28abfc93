#include "runtime/source/host_rewrites.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

bool is_long_double_literal(const Token& token) {
  if (token.kind != Token::Kind::number) return false;
  const std::string text = lower_case(token.text);
  return text.ends_with('l') && !contains(text, "_") &&
         text.find_first_of(text.starts_with("0x") ? "p" : ".e") != std::string::npos;
}

bool is_specifier(const Token& token) {
  return is_one_of(token.text, {"const", "volatile", "static", "extern", "inline", "constexpr",
                                "typedef", "mutable", "thread_local", "_Complex"});
}

/// As in `template <> struct is_real<long double>`. To use that, the type must be named elsewhere.
bool only_specialises(Tokens tokens, std::size_t first) {
  return first >= 4 && first + 2 < tokens.size() && tokens[first - 4] == ">" &&
         is_one_of(tokens[first - 3].text, {"struct", "class"}) && tokens[first - 1] == "<" &&
         tokens[first + 2] == ">";
}

}  // namespace

void refuse_long_double(Tokens tokens, const MacroIndex& macros, Edits& edits) {
  const std::string refused = "__cubinet_long_double";
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (is_long_double_literal(token)) edits.replace(token, token, refused);
    if (token.kind != Token::Kind::word || (i > 0 && tokens[i - 1] == "define")) continue;
    const bool is_long = macros.may_be(token, "long");
    if (!is_long && !macros.may_be(token, "double")) continue;
    std::size_t other = i + 1;
    while (other < tokens.size() && is_specifier(tokens[other])) ++other;
    if (other < tokens.size() && tokens[other].directive == token.directive &&
        macros.may_be(tokens[other], is_long ? "double" : "long") && !only_specialises(tokens, i)) {
      edits.replace(token, tokens[other], refused);
    }
  }
}

void refuse_host_assembly(Tokens tokens, Edits& edits) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_one_of(tokens[i].text, {"asm", "__asm", "__asm__"})) continue;
    std::size_t open = i + 1;
    while (open < tokens.size() && contains(tokens[open].text, "volatile")) ++open;
    if (open == tokens.size() || tokens[open] != "(") continue;
    const std::size_t close = closing_bracket(tokens, open);
    std::string text;
    std::size_t end = open + 1;
    for (; end < close && tokens[end].kind == Token::Kind::literal; ++end) text += tokens[end].text;
    // A statement of PTX ends in a semicolon, and nearly every instruction has a dot.
    const bool is_ptx =
        (contains(text, ";") && (contains(text, ".") || contains(text, "trap") ||
                                 contains(text, "exit") || contains(text, "brkpt"))) ||
        text.find_first_of("{}/") != std::string::npos ||
        text.find_first_not_of("\" ") == std::string::npos;
    if (close < tokens.size() && tokens[end].kind == Token::Kind::punctuation && !is_ptx)
      edits.replace(tokens[i], tokens[close], "__cubinet_assembly()");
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

#include "runtime/source/statements.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

bool is_word(const Token& token) { return token.kind == Token::Kind::word; }

std::size_t statement_start(Tokens tokens, std::size_t name) {
  std::size_t at = name;
  bool in_class_head = false;
  for (; at > 0 && tokens[at - 1].directive == tokens[name].directive; --at) {
    const Token& before = tokens[at - 1];
    // A `}` belongs to the statement if it ends an initialiser, or the class of the variable.
    const bool is_ours = before == "}" && (at == name || tokens[at] == ",");
    in_class_head |= is_ours && at == name;
    if (is_ours || before == ")" || before == "]") {
      at = opening_bracket(tokens, at - 1) + 1;
    } else if (is_one_of(before.text, {";", "{", "}"}) || (before == ":" && !in_class_head)) {
      break;
    }
  }
  return at;
}

std::size_t qualifiers_start(Tokens tokens, std::size_t name) {
  while (name >= 2 && tokens[name - 1] == "::" && is_word(tokens[name - 2])) name -= 2;
  return name;
}

std::size_t declarator_start(Tokens tokens, std::size_t name) {
  std::size_t start = qualifiers_start(tokens, name);
  for (std::size_t at = start; at > 0; --at) {
    const auto before = tokens[at - 1].text;
    if (is_one_of(before, {"*", "&"}) || (before == "(" && tokens[at] == "*")) {
      start = at - 1;
    } else if (!is_one_of(before, {"const", "volatile", "__restrict__"})) {
      break;
    }
  }
  return start;
}

/// Past the bounds of an array, or the parameters of a pointer to a function.
std::size_t declarator_end(Tokens tokens, std::size_t name) {
  std::size_t at = name + 1;
  while (at < tokens.size() &&
         (tokens[at] == "[" || tokens[at] == ")" || (tokens[at] == "(" && tokens[at - 1] == ")"))) {
    at = group_end(tokens, at) + 1;
  }
  return at;
}

}  // namespace

std::size_t opening_bracket(Tokens tokens, std::size_t close) {
  const std::string_view closer = tokens[close].text;
  const auto opener = std::string_view("([{<").substr(std::string_view(")]}>").find(closer), 1);
  for (int depth = 0; close > 0; --close) {
    if (tokens[close] == closer) ++depth;
    if (tokens[close] == opener && --depth == 0) break;
  }
  return close;
}

std::size_t group_end(Tokens tokens, std::size_t at) {
  if (is_one_of(tokens[at].text, {"(", "[", "{"})) return closing_bracket(tokens, at);
  if (tokens[at] != "<" || at == 0 || !is_word(tokens[at - 1])) return at;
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

std::optional<VariableDeclaration> read_variable_declaration(Tokens tokens, std::size_t name) {
  if (!is_word(tokens[name])) return std::nullopt;
  VariableDeclaration found{.start = statement_start(tokens, name),
                            .specifiers_end = 0,
                            .declarator = declarator_start(tokens, name),
                            .qualified_name = qualifiers_start(tokens, name),
                            .name = name,
                            .initialiser = declarator_end(tokens, name),
                            .end = 0};
  found.end = find_outside_groups(tokens, found.initialiser, {",", ";", "}"});
  if (found.declarator <= found.start || found.end == tokens.size() || tokens[found.end] == "}" ||
      !is_one_of(tokens[found.initialiser].text, {"=", "(", "{", ",", ";"})) {
    return std::nullopt;
  }

  std::size_t first_name = name;
  const Tokens before = tokens.first(found.declarator);
  if (before.back() == ",") {
    first_name = find_outside_groups(before, found.start, {"=", "(", "{", "[", ","}) - 1;
    if (first_name <= found.start || first_name >= name || !is_word(tokens[first_name]))
      return std::nullopt;
  } else if (!is_word(before.back()) && !is_one_of(before.back().text, {">", ")", "}"})) {
    return std::nullopt;
  }
  found.specifiers_end = declarator_start(tokens, first_name);
  // No group may be open at the declarator, and what comes first must be a type.
  std::size_t at = found.start;
  while (at < found.declarator) at = group_end(tokens, at) + 1;
  if (at != found.declarator || found.specifiers_end <= found.start ||
      find_outside_groups(tokens, found.start,
                          {"=", "return", "else", "delete", "if", "for", "while", "do", "new", ".",
                           "->", "typedef", "using"}) < found.specifiers_end) {
    return std::nullopt;
  }
  return found;
}

std::optional<LaunchExpression> read_launch(Tokens tokens, std::size_t open) {
  const auto is_triple = [&](std::size_t at, std::string_view bracket) {
    return at + 3 < tokens.size() && tokens[at] == bracket && tokens[at + 1] == bracket &&
           tokens[at + 2] == bracket;
  };
  if (open == 0 || !is_triple(open, "<")) return std::nullopt;
  std::size_t close = open + 3;
  while (close < tokens.size() && !(is_triple(close, ">") && tokens[close + 3] == "(")) {
    close = (tokens[close] == "(" ? closing_bracket(tokens, close) : close) + 1;
  }
  if (close >= tokens.size()) return std::nullopt;

  std::size_t kernel = open - 1;
  if (is_one_of(tokens[kernel].text, {">", ")"})) kernel = opening_bracket(tokens, kernel);
  if (tokens[kernel] == "<" && kernel > 0) --kernel;
  kernel = qualifiers_start(tokens, kernel);
  if (kernel > 0 && tokens[kernel - 1] == "::") --kernel;
  return LaunchExpression{kernel, open, close};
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

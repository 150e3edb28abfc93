#include "runtime/source/kernel_declarations.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

bool is_qualifier(const Token& token) {
  return is_one_of(token.text, {"const", "volatile", "__restrict__", "__restrict", "struct", "enum",
                                "typename", "__grid_constant__"});
}

bool is_attribute(std::string_view word) {
  return (word.starts_with("__") && word.ends_with("__")) || contains(word, "LAUNCH_BOUNDS");
}

std::string parameter_name(Tokens tokens) {
  std::vector<Token> kept;
  for (const Token& token : tokens) {
    // The name of `float (*rows)[4]` comes before the `)`.
    if (is_one_of(token.text, {"=", "[", ")"})) break;
    if (!is_qualifier(token) && token.directive == tokens.front().directive) kept.push_back(token);
  }
  if (kept.size() < 2 || kept.back().kind != Token::Kind::word || kept[kept.size() - 2] == "::" ||
      is_one_of(kept.back().text, {"int", "long", "short", "char", "double", "unsigned"})) {
    return {};
  }
  return std::string(kept.back().text);
}

/// Up to the end, or to a bracket that closes the list.
std::vector<Tokens> split_list(Tokens tokens) {
  std::vector<Tokens> items;
  if (tokens.empty() || tokens[0] == ">" || (tokens.size() == 1 && tokens[0] == "void"))
    return items;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= tokens.size(); ++i) {
    const bool is_last = i == tokens.size() || (depth == 0 && tokens[i] == ">");
    if (is_last || (depth == 0 && tokens[i] == ",")) {
      items.push_back(tokens.subspan(start, i - start));
      start = i + 1;
      if (is_last) break;
    } else if (is_one_of(tokens[i].text, {"(", "[", "{", "<"})) {
      ++depth;
    } else if (is_one_of(tokens[i].text, {")", "]", "}", ">"})) {
      --depth;
    }
  }
  return items;
}

std::string spaced(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) text += concat(text.empty() ? "" : " ", token.text);
  return text;
}

/// Reads what follows a `__global__`: specifiers, a name, parameters, and then `{` or `;`.
std::optional<KernelDeclaration> read_declaration(Tokens tokens, std::size_t at) {
  const int directive = tokens[at].directive;
  const auto text = [&](std::size_t i) {
    return i < tokens.size() && tokens[i].directive == directive ? tokens[i].text : "";
  };
  while (is_attribute(text(at)) || is_one_of(text(at), {"void", "static", "inline"})) {
    at = text(at + 1) == "(" ? closing_bracket(tokens, at + 1) + 1 : at + 1;
  }
  KernelDeclaration declaration;
  for (; is_identifier(text(at)) && text(at + 1) == "::"; at += 2) {
    declaration.name += concat(text(at), "::");
  }
  if (!is_identifier(text(at)) || text(at + 1) != "(") return std::nullopt;
  declaration.name += text(at);
  const std::size_t close = closing_bracket(tokens, at + 1);
  if (text(close + 1) != "{" && text(close + 1) != ";") return std::nullopt;
  for (const Tokens parameter : split_list(tokens.subspan(at + 2, close - at - 2))) {
    declaration.parameter_names.push_back(parameter_name(parameter));
    declaration.parameters.push_back(spaced(parameter));
  }
  if (text(close + 1) == "{") declaration.body = close + 1;
  return declaration;
}

}  // namespace

std::vector<KernelDeclaration> find_kernel_declarations(Tokens tokens) {
  std::vector<KernelDeclaration> declarations;
  std::vector<std::string> scopes;  // one per open brace: `name::` for a namespace, else empty
  std::size_t statement = 0;
  int conditions = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Tokens before = tokens.subspan(statement, i - statement);
    if (token.directive != 0 && i > 0 && tokens[i - 1] == "#")
      conditions += int(is_one_of(token.text, {"if", "ifdef", "ifndef"})) - int(token == "endif");
    if (token == "__global__") {
      if (auto declaration = read_declaration(tokens, i)) {
        declaration->name.insert(0, join(scopes, ""));
        declaration->is_conditional = conditions != 0 || token.directive != 0;
        const auto head = std::find(before.begin(), before.end(), "template");
        declaration->is_template = head != before.end();
        if (before.end() - head > 2 && head[1] == "<") {
          for (const Tokens parameter : split_list({head + 2, before.end()}))
            declaration->template_parameters.push_back(spaced(parameter));
        }
        declarations.push_back(std::move(*declaration));
      }
    }
    if (token.directive != 0 || !is_one_of(token.text, {"{", "}", ";"})) continue;
    if (token == "}" && !scopes.empty()) scopes.pop_back();
    if (token == "{") {
      std::string scope;
      auto part = std::find(before.begin(), before.end(), "namespace");
      while (part != before.end() && ++part != before.end()) scope += part->text;
      scopes.push_back(scope.empty() ? scope : scope + "::");
    }
    statement = i + 1;
  }
  return declarations;
}

}  // namespace cubinet::detail

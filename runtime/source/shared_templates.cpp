#include "runtime/source/shared_templates.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

struct TemplateHead {
  std::size_t start;  ///< of what follows its template parameters
  std::string_view name;
};

/// The index after the `>` that closes the `<` at `open`.
std::size_t after_angles(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size() && tokens[i] != ";"; ++i) {
    if (tokens[i] == "(") i = std::min(closing_bracket(tokens, i), tokens.size() - 1);
    depth += static_cast<int>(tokens[i] == "<") - static_cast<int>(tokens[i] == ">");
    if (depth == 0) return i + 1;
  }
  return tokens.size();
}

/// Nothing, unless the `template` at `at` starts the definition of a plain host function.
std::optional<TemplateHead> read_function_template(Tokens tokens, std::size_t at) {
  const auto text = [&](std::size_t i) { return i < tokens.size() ? tokens[i].text : ""; };
  if (text(at + 2) == ">") return std::nullopt;
  while (text(at) == "template" && text(at + 1) == "<") at = after_angles(tokens, at + 1);
  std::size_t open = at;
  for (; text(open) != "("; open = text(open) == "<" ? after_angles(tokens, open) : open + 1) {
    if (text(open).starts_with("__") && text(open).ends_with("__")) return std::nullopt;
    if (is_one_of(text(open), {"", ";", "{", "=", "#", "static", "inline", "constexpr", "friend",
                               "struct", "class", "using", "template"}))
      return std::nullopt;
  }
  std::size_t end = closing_bracket(tokens, open) + 1;
  while (is_one_of(text(end), {"const", "noexcept"})) ++end;
  if (!is_one_of(text(end), {"{", ":", "->"})) return std::nullopt;
  return TemplateHead{at, text(open - 1)};
}

}  // namespace

void keep_shared_templates(const SourceTree& tree, Tokens tokens, Edits& edits) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto head = tokens[i] == "template" ? read_function_template(tokens, i) : std::nullopt;
    if (!head || !is_identifier(head->name)) continue;
    const auto names_it = [&](const SourceFile& file) { return contains(file.text, head->name); };
    if (std::any_of(tree.files().begin() + 1, tree.files().end(), names_it))
      edits.insert_before(tokens[head->start], "__noinline__ ");
    i = head->start;
  }
}

}  // namespace cubinet::detail

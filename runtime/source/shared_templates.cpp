#include "runtime/source/shared_templates.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

struct TemplateHead {
  std::size_t start;  ///< of what follows its template parameters
  std::string_view name;
  bool is_definition;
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

/// Nothing, unless the `template` at `at` starts a plain host function.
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
  const bool is_deduction_guide = text(end) == "->" && open <= at + 2 && text(at) != "auto";
  if (!is_one_of(text(end), {";", "{", ":", "->"}) || is_deduction_guide) return std::nullopt;
  return TemplateHead{at, text(open - 1), text(end) != ";"};
}

std::vector<TemplateHead> function_templates_in(Tokens tokens) {
  std::vector<TemplateHead> heads;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] != "template" || tokens[i + 1] != "<") continue;
    const auto head = read_function_template(tokens, i);
    if (!head || !is_identifier(head->name)) continue;
    heads.push_back(*head);
    i = head->start;
  }
  return heads;
}

}  // namespace

SharedTemplates::SharedTemplates(const SourceTree& tree) {
  for (const TemplateHead& head : function_templates_in(tokenize(tree.files()[0].text))) {
    const auto names_it = [&](const SourceFile& file) { return contains(file.text, head.name); };
    if (head.is_definition && std::any_of(tree.files().begin() + 1, tree.files().end(), names_it))
      names_.insert(head.name);
  }
}

void SharedTemplates::keep(Tokens tokens, Edits& edits) const {
  if (names_.empty()) return;
  for (const TemplateHead& head : function_templates_in(tokens)) {
    if (names_.contains(head.name)) edits.insert_before(tokens[head.start], "__noinline__ ");
  }
}

}  // namespace cubinet::detail

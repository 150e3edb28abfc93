#include "runtime/source/macro_index.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {

std::optional<MacroIndex::Definition> MacroIndex::read(Tokens directive) {
  if (directive.size() < 3 || directive[1] != "define") return std::nullopt;
  if (directive.size() == 3 || directive[3] != "(" || !touches(directive[2], directive[3]))
    return Definition{.parameters = {}, .body = directive.subspan(3)};
  const std::size_t close = closing_bracket(directive, 3);
  if (close == directive.size()) return std::nullopt;
  return Definition{true, directive.subspan(4, close - 4), directive.subspan(close + 1)};
}

MacroIndex::MacroIndex(const SourceTree& tree, std::string_view definitions)
    : given_(tokenize_directives(definitions)) {
  add(given_);
  for (const SourceFile& file : tree.files()) add(file.contents->directives);
}

void MacroIndex::add(Tokens tokens) {
  for (const Tokens directive : directives(tokens)) {
    if (const auto definition = read(directive))
      definitions_[directive[2].text].push_back(*definition);
  }
}

const std::vector<MacroIndex::Definition>& MacroIndex::definitions_of(std::string_view name) const {
  static const auto& none = *new std::vector<Definition>;
  const auto found = definitions_.find(name);
  return found == definitions_.end() ? none : found->second;
}

std::set<std::string_view> MacroIndex::words_reached_from(Tokens tokens) const {
  std::set<std::string_view> words;
  for (std::vector<Tokens> waiting{tokens}; !waiting.empty();) {
    const Tokens next = waiting.back();
    waiting.pop_back();
    for (const Token& token : next) {
      if (token.kind == Token::Kind::literal) {
        for (const Token& inner : tokenize(token.text.substr(1))) words.insert(inner.text);
      } else if (token.kind == Token::Kind::word && words.insert(token.text).second) {
        for (const Definition& each : definitions_of(token.text)) waiting.push_back(each.body);
      }
    }
  }
  return words;
}

std::set<std::string_view> MacroIndex::with_those_that_reach(
    std::set<std::string_view> tokens) const {
  const auto reaches = [&](const Definition& each) {
    return std::ranges::any_of(each.body, [&](auto& token) { return tokens.contains(token.text); });
  };
  for (std::size_t known = 0; known != tokens.size();) {
    known = tokens.size();
    for (const auto& [name, all] : definitions_) {
      if (std::ranges::any_of(all, reaches)) tokens.insert(name);
    }
  }
  return tokens;
}

}  // namespace cubinet::detail

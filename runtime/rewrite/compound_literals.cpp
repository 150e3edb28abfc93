#include "runtime/rewrite/compound_literals.hpp"

#include <set>

#include "runtime/base/text.hpp"
#include "runtime/source/macro_index.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

std::set<const Token*> starts_of_macro_bodies(Tokens tokens) {
  std::set<const Token*> starts;
  for (const Tokens line : directives(tokens)) {
    const auto definition = MacroIndex::read(line);
    if (definition && !definition->body.empty()) starts.insert(definition->body.data());
  }
  return starts;
}

bool follows_an_operator(Tokens tokens, std::size_t at) {
  const std::size_t reach = std::min<std::size_t>(at, 6);  // as in `operator op##=(`
  // Any other colon may lead to the width of a bit-field, and so to its initialiser.
  for (std::size_t i = at; tokens[at - 1] == ":" && i > 0 && tokens[i - 1] != ";"; --i) {
    if (tokens[i - 1] == "?") return true;
  }
  return is_one_of(tokens[at - 1].text, {"=", "(", ",", "?", "{", "+", "-", "*", "return"}) &&
         !has_any(tokens.subspan(at - reach, reach), {"operator"});
}

}  // namespace

void rewrite_compound_literals(Tokens tokens, Edits& edits) {
  const auto bodies = starts_of_macro_bodies(tokens);
  for (std::size_t i = 1; i + 4 < tokens.size(); ++i) {
    if (tokens[i] != "(" || tokens[i + 1] == ")" ||
        (!follows_an_operator(tokens, i) && !bodies.contains(&tokens[i])))
      continue;
    const std::size_t close = closing_bracket(tokens, i);
    if (close + 1 >= tokens.size() || tokens[close + 1] != "{") continue;
    // A macro may have, or be given, a function's parameters and body.
    const std::size_t end = closing_bracket(tokens, close + 1);
    if (end == tokens.size() || tokens[end].directive != tokens[i].directive ||
        has_any(tokens.subspan(i, end - i), {";"}))
      continue;
    edits.replace(tokens[i], tokens[i], " __cubinet_literal<");
    edits.replace(tokens[close], tokens[close], ">");
  }
}

}  // namespace cubinet::detail

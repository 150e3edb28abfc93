#include "runtime/source/instantiations.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {

std::vector<Tokens> find_explicit_instantiations(Tokens tokens, const MacroIndex& macros) {
  std::vector<Tokens> found;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    // A macro after the word may stand for a template's parameters.
    if (tokens[at] != "template" || is_one_of(tokens[at - 1].text, {".", "->", "::"}) ||
        tokens[at + 1] == "<" || !macros.definitions_of(tokens[at + 1].text).empty())
      continue;
    const int directive = tokens[at].directive;
    const auto goes_on = [&](std::size_t i) {
      return i < tokens.size() && tokens[i].directive == directive;
    };
    std::size_t end = at + 1;
    while (goes_on(end) && !is_one_of(tokens[end].text, {";", "{", "="})) ++end;
    const bool is_whole = goes_on(end) ? tokens[end] == ";" : directive != 0;
    if (!is_whole || end == at + 1) continue;
    const bool is_extern = tokens[at - 1] == "extern" && goes_on(at - 1);
    const std::size_t start = is_extern ? at - 1 : at;
    found.push_back(tokens.subspan(start, end - start));
    at = end - 1;
  }
  return found;
}

}  // namespace cubinet::detail

#include "runtime/source/macro_includes.hpp"

#include "runtime/base/text.hpp"
#include "runtime/source/macro_index.hpp"

namespace cubinet::detail {
namespace {

/// Empty, unless the macro takes one argument and gives a name in angle brackets.
std::string header_named_by(const MacroIndex::Definition& macro, std::string_view argument) {
  const Tokens body = macro.body;
  if (macro.parameters.size() != 1 || body.size() < 3 || body.front() != "<" || body.back() != ">")
    return {};
  std::string name;
  for (const Token& token : body.subspan(1, body.size() - 2))
    name += token == macro.parameters[0].text ? argument : token.text;
  return name;
}

}  // namespace

Fields likely_requests(const SourceTree& tree) {
  Fields requests;
  if (!tree.has_macro_includes()) return requests;
  const MacroIndex macros(tree);
  for (std::size_t file = 0; file < tree.files().size(); ++file) {
    const SourceFile& includer = tree.files()[file];
    for (std::size_t index = 0; index < includer.includes.size(); ++index) {
      const Include& include = includer.includes[index];
      if (!include.name.empty()) continue;
      const std::string_view operand = includer.text.substr(include.offset, include.length);
      for (const auto& macro : macros.definitions_of(operand.substr(0, operand.find('(')))) {
        const std::string name = header_named_by(macro, between(operand, "(", ")").value_or(""));
        const auto has_it = [&](const Path& folder) { return is_file(folder / to_path(name)); };
        if (!name.empty() && std::ranges::none_of(tree.folders_for(includer, false), has_it))
          requests.push_back(concat('@', file, '.', index, "@<", name));
      }
    }
  }
  return requests;
}

}  // namespace cubinet::detail

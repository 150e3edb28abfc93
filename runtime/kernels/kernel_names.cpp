#include "runtime/kernels/kernel_names.hpp"

#include <set>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

std::string_view own_part(std::string_view name) { return name.substr(name.rfind(':') + 1); }

}  // namespace

Declarations declarations_in(const SourceTree& tree, std::string_view word) {
  Declarations all;
  for (const auto& file : tree.files()) {
    if (!contains(file.text, "__global__") || !contains(file.text, word)) continue;
    for (auto& each : find_kernel_declarations(tokenize(file.text))) all.push_back(std::move(each));
  }
  return all;
}

std::vector<std::string> distinct_names(const Declarations& declarations) {
  std::set<std::string> names;
  for (const auto& declaration : declarations) names.insert(declaration.name);
  return {names.begin(), names.end()};
}

std::string qualify(const std::string& expression, const Declarations& declarations) {
  const auto names = distinct_names(declarations);
  const auto bare = without_arguments(expression);
  const auto matches = match_names(names, bare);
  return matches.size() == 1 ? names[matches[0]] + expression.substr(bare.size()) : expression;
}

std::string kernel_expression(const Unit& unit, std::string name,
                              const std::vector<std::string>& template_args) {
  name = trim(name);
  if (contains(name + join(template_args, ""), "\n")) {
    throw ArgumentError(
        "a kernel's name or template argument has a line break.\nPass the source first, then the "
        "name.");
  }
  if (template_args.empty()) return name;
  if (name.ends_with('>')) {
    throw ArgumentError(
        name +
        " has template arguments already.\nGive them in the name or in template_args, not both.");
  }
  if (name.empty()) {
    const auto names = distinct_names(declarations_in(unit.tree));
    if (names.size() != 1) {
      throw ArgumentError(concat("the source declares ", names.size(),
                                 " kernels, so template_args needs a name.\n"
                                 "Name one of: ",
                                 join(names, ", ")));
    }
    name = names[0];
  }
  return concat(name, '<', join(template_args, ", "), '>');
}

std::optional<KernelDeclaration> find_definition(const SourceTree& tree, std::string_view name) {
  Declarations found = declarations_in(tree, own_part(name));
  std::erase_if(found, [&](const KernelDeclaration& each) {
    return !each.body || (each.is_template && each.template_parameters.empty()) ||
           (!name.empty() && match_names({each.name}, name).empty());
  });
  return found.size() == 1 ? std::optional(std::move(found[0])) : std::nullopt;
}

bool is_named_again(const SourceTree& tree, const KernelDeclaration& kernel) {
  const std::string_view name = own_part(kernel.name);
  std::ptrdiff_t mentions = 0;
  for (const auto& file : tree.files()) {
    if (!contains(file.text, name)) continue;
    const auto tokens = tokenize(file.text);
    mentions += std::count(tokens.begin(), tokens.end(), name);
  }
  return mentions > std::ranges::count_if(declarations_in(tree, name), [&](const auto& each) {
           return each.name == kernel.name && !each.template_parameters.empty();
         });
}

}  // namespace cubinet::detail

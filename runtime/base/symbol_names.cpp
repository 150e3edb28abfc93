#include "runtime/base/symbol_names.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

int nesting(char c) { return contains("(<[{", {&c, 1}) ? 1 : contains(")>]}", {&c, 1}) ? -1 : 0; }

/// `float const*` as `const float*`.
std::string const_first(std::string_view type) {
  const auto at = type.find(" const*");
  if (at == std::string_view::npos || type.find_first_of("*<") < at) return std::string(type);
  return concat("const ", type.substr(0, at), type.substr(at + 6));
}

std::vector<std::string> split_types(std::string_view list) {
  std::vector<std::string> types;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; !list.empty() && i <= list.size(); ++i) {
    if (i < list.size()) depth += nesting(list[i]);
    if (i < list.size() && (depth != 0 || list[i] != ',')) continue;
    types.push_back(const_first(trim(list.substr(start, i - start))));
    start = i + 1;
  }
  return types;
}

std::string comparable(std::string_view name) {
  return replace_all(replace_all(std::string(name), " ", ""), "at::", "c10::");
}

}  // namespace

std::optional<SymbolName> read_symbol(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return SymbolName{symbol, {}};
  const auto demangled = demangle(symbol);
  if (!demangled) return std::nullopt;
  std::string text = replace_all(*demangled, "(anonymous namespace)::", "");
  while (const auto rest = between(text, "_INTERNAL_", "::")) {
    const std::string scope = concat("_INTERNAL_", *rest, "::");
    if (!contains(text, scope)) break;
    text = replace_all(text, scope, "");
  }
  if (text.starts_with("void ")) text.erase(0, 5);
  return split_parameter_list(text);
}

std::string readable(std::string_view symbol) {
  return demangle(std::string(symbol)).value_or(std::string(symbol));
}

SymbolName split_parameter_list(const std::string& text) {
  if (!text.ends_with(')')) return SymbolName{text, {}};
  std::size_t open = text.size() - 1;
  for (int depth = -1; depth != 0 && open > 0;) depth += nesting(text[--open]);
  return SymbolName{text.substr(0, open),
                    split_types(std::string_view(text).substr(open + 1, text.size() - open - 2))};
}

std::string_view without_arguments(std::string_view name) {
  return name.substr(0, name.find_first_of("<("));
}

std::vector<std::size_t> match_names(const std::vector<std::string>& names,
                                     std::string_view wanted) {
  const std::string sought = comparable(wanted);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> loose;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = comparable(names[i]);
    const std::string scoped = "::" + name;
    if (name == sought) exact.push_back(i);
    if (scoped.ends_with("::" + sought) || without_arguments(scoped).ends_with("::" + sought))
      loose.push_back(i);
  }
  return exact.empty() ? loose : exact;
}

std::size_t find_one(const std::vector<std::string>& names, const std::string& name,
                     std::string_view what) {
  auto matches = match_names(names, name);
  if (matches.size() == 1) return matches[0];
  if (matches.empty()) {
    throw ArgumentError(concat("the source has no ", what, " named ", name,
                               ".\nIt has: ", names.empty() ? "none" : join(names, ", ")));
  }
  std::vector<std::string> fitting;
  for (const std::size_t index : matches) fitting.push_back(names[index]);
  throw ArgumentError(concat(name, " could be ", matches.size(), ' ', what,
                             "s.\nName one of: ", join(fitting, ", ")));
}

}  // namespace cubinet::detail

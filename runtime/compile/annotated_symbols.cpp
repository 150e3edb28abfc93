#include "runtime/compile/annotated_symbols.hpp"

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/source/edits.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::glue {
namespace {

using Functions = std::vector<const ptx::Function*>;

bool is_named_in(const Annotated& declaration, std::string_view symbol) {
  const std::string name = read_symbol(std::string(symbol)).value_or(SymbolName{}).name;
  return declaration.words.contains(name.substr(name.rfind(':') + 1));
}

bool starts_in(const Annotated& declaration, const ptx::Function& function,
               const ptx::Outline& outline) {
  ptx::Reader position(between(function.body.value_or(""), ".loc ", "\n").value_or(""));
  if (position.done()) return false;
  const auto file = outline.files.at(static_cast<int>(position.number()));
  const auto line = static_cast<int>(position.number());
  // The attribute may come a line after the function's name.
  return file == declaration.place.file && line >= declaration.place.line - 1 &&
         line <= declaration.last_line;
}

/// Those that fit by both name and place, or else by one of them.
Functions declared_by(const Annotated& declaration, const Functions& candidates,
                      const ptx::Outline& outline) {
  std::map<int, Functions, std::greater<>> by_fit;
  for (const ptx::Function* each : candidates) {
    const int fit = (is_named_in(declaration, each->name) ? 2 : 0) +
                    (starts_in(declaration, *each, outline) ? 1 : 0);
    if (fit > 0) by_fit[fit].push_back(each);
  }
  return by_fit.empty() ? Functions() : by_fit.begin()->second;
}

}  // namespace

std::string apply_annotations(const std::vector<Annotated>& annotated, std::string& ptx) {
  if (annotated.empty()) return {};
  const ptx::Outline outline = ptx::read_outline(ptx);
  Functions external;
  Functions procedures;
  for (const auto& each : outline.functions) {
    if (each.is_kernel) continue;
    if (each.linkage != ptx::Linkage::internal) external.push_back(&each);
    if (each.body && each.parameters.empty()) procedures.push_back(&each);
  }

  Edits edits(ptx);
  const auto weaken = [&](std::string_view text) {
    edits.replace(static_cast<std::size_t>(text.data() - ptx.data()), text.find(' '), ".weak");
  };
  std::string entries;
  std::string errors;
  for (const Annotated& declaration : annotated) {
    const std::string& attribute = declaration.attribute;
    if (attribute == "weak") {
      bool is_variable = false;
      for (const auto& each : outline.variables) {
        if (each.linkage != ptx::Linkage::visible || !is_named_in(declaration, each.storage.name))
          continue;
        weaken(each.text);
        is_variable = true;
      }
      for (const ptx::Function* each : declared_by(declaration, external, outline)) {
        if (!is_variable || is_named_in(declaration, each->name)) weaken(each->head);
      }
      continue;
    }
    const Functions found = declared_by(declaration, procedures, outline);
    const auto kind = attribute.substr(0, attribute.find('_'));
    const auto priority = attribute == kind ? Program::usual_priority
                                            : leading_number(attribute.substr(kind.size() + 1));
    if (found.size() != 1 || !priority) {
      errors += logged_refusal(declaration.place,
                               concat("this ", kind,
                                      " function. Define it here, on a line of its own, with no "
                                      "parameters and with a plain number for any priority"));
      continue;
    }
    // Both a function's declaration and its definition may have the attribute.
    const std::string entry = concat(".func ", Program::entry_prefix, kind, '_', *priority, '_',
                                     found[0] - outline.functions.data(), "() {\ncall.uni ",
                                     found[0]->name, ", ();\nret;\n}\n");
    if (!contains(entries, entry)) entries += entry;
  }
  ptx = edits.apply() + entries;
  return errors;
}

}  // namespace cubinet::detail::glue

#include "runtime/compile/annotated_symbols.hpp"

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

using Symbols = std::vector<ir::Symbol*>;

bool is_named_in(const Annotated& declaration, const ir::Symbol& symbol) {
  const std::string name = read_symbol(symbol.name).value_or(SymbolName{}).name;
  return declaration.words.contains(name.substr(name.rfind(':') + 1));
}

bool starts_in(const Annotated& declaration, const ir::Symbol& symbol, const ir::Sources& sources) {
  const ir::Index index = std::get<ir::Function>(symbol.value).position;
  if (index == ir::none) return false;
  const ir::Position& start = sources.positions[index];
  // The attribute may come a line after the function's name.
  return sources.files[start.file] == declaration.place.file &&
         start.line >= declaration.place.line - 1 && start.line <= declaration.last_line;
}

/// Those that fit by both name and place, or else by one of them.
Symbols declared_by(const Annotated& declaration, const Symbols& functions,
                    const ir::Sources& sources) {
  std::map<int, Symbols, std::greater<>> by_fit;
  for (ir::Symbol* each : functions) {
    const int fit = (is_named_in(declaration, *each) ? 2 : 0) +
                    (starts_in(declaration, *each, sources) ? 1 : 0);
    if (fit > 0) by_fit[fit].push_back(each);
  }
  return by_fit.empty() ? Symbols() : by_fit.begin()->second;
}

void weaken(const Annotated& declaration, ir::Module& module) {
  Symbols functions;
  bool is_variable = false;
  for (ir::Symbol& each : module.symbols) {
    if (each.linkage == ir::Linkage::internal) continue;
    if (std::holds_alternative<ir::Function>(each.value)) functions.push_back(&each);
    if (std::holds_alternative<ir::Variable>(each.value) && each.is_defined &&
        each.linkage == ir::Linkage::visible && is_named_in(declaration, each)) {
      each.linkage = ir::Linkage::weak;
      is_variable = true;
    }
  }
  for (ir::Symbol* each : declared_by(declaration, functions, module.sources)) {
    if (!is_variable || is_named_in(declaration, *each)) each->linkage = ir::Linkage::weak;
  }
}

/// Returns false if the function or its priority cannot be told.
bool add_entry_point(const Annotated& declaration, ir::Module& module) {
  using ir::EntryPoint;
  Symbols procedures;
  for (ir::Symbol& each : module.symbols) {
    const auto* function = std::get_if<ir::Function>(&each.value);
    if (function != nullptr && each.is_defined && function->parameters.empty())
      procedures.push_back(&each);
  }
  const Symbols found = declared_by(declaration, procedures, module.sources);
  const auto number = between(declaration.attribute, "_", " ");
  const auto priority = number ? leading_number(*number) : EntryPoint::usual_priority;
  if (found.size() != 1 || !priority) return false;
  const EntryPoint entry{static_cast<ir::Index>(found[0] - module.symbols.data()),
                         declaration.attribute.starts_with("constructor")
                             ? EntryPoint::Kind::constructor
                             : EntryPoint::Kind::destructor,
                         *priority};
  // Both a function's declaration and its definition may have the attribute.
  if (std::ranges::count(module.entry_points, entry) == 0) module.entry_points.push_back(entry);
  return true;
}

}  // namespace

std::string apply_annotations(const std::vector<Annotated>& annotated, ir::Module& module) {
  std::string errors;
  for (const Annotated& declaration : annotated) {
    const std::string& attribute = declaration.attribute;
    if (attribute == "weak") {
      weaken(declaration, module);
    } else if (!add_entry_point(declaration, module)) {
      errors += logged_refusal(declaration.place,
                               concat("this ", attribute.substr(0, attribute.find('_')),
                                      " function. Define it here, on a line of its own, with no "
                                      "parameters and with a plain number for any priority"));
    }
  }
  return errors;
}

}  // namespace cubinet::detail

#include "runtime/diagnosis/link_errors.hpp"

#include "runtime/base/platform/host.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/undefined_symbols.hpp"

namespace cubinet::detail {
namespace {

/// From a line such as `>>> referenced by a.cpp:3 (src/a.cpp:3)`.
void place_by(std::string_view line, const std::vector<const SourceTree*>& trees,
              Diagnostic& diagnostic) {
  auto place = between(line, "referenced by ", "\n")
                   .value_or(between(line, "defined at ", "\n").value_or(""));
  if (place.ends_with(')')) place = between(place, " (", "\n").value_or("");
  if (place.starts_with("./")) place.remove_prefix(2);
  const std::size_t colon = place.rfind(':');
  for (const SourceTree* tree : trees) {
    const SourceFile* file = tree->find(place.substr(0, colon));
    if (file == nullptr || colon == std::string_view::npos || diagnostic.line != 0) continue;
    diagnostic.file = file->full_name();
    diagnostic.line = leading_number(place.substr(colon + 1)).value_or(0);
  }
}

/// For a use that only our headers make, as of a function that is bound.
void place_at_first_mention(const std::string& symbol, const std::vector<const SourceTree*>& trees,
                            Diagnostic& diagnostic) {
  const std::string whole = read_symbol(symbol).value_or(SymbolName{symbol, {}}).name;
  const std::string_view name =
      without_arguments(whole).substr(without_arguments(whole).rfind(':') + 1);
  for (const SourceTree* tree : trees) {
    for (const SourceFile& file : tree->files()) {
      for (const Token& token : diagnostic.line == 0 ? tokenize(file.text) : std::vector<Token>()) {
        if (token.text != name) continue;
        diagnostic.file = file.full_name();
        diagnostic.line =
            1 + static_cast<int>(std::count(file.text.data(), token.text.data(), '\n'));
        return;
      }
    }
  }
}

void blame_libraries(const Fields& missing, Blocker& undefined) {
  const bool can_link = host_system == "linux";
  undefined.fault = can_link ? Fault::user : Fault::cubinet;
  undefined.advice =
      concat("It may be in ", join(missing, " or "),
             can_link ? ", which was not found. Install that, or name its folder with -L."
                      : ", but on Windows cubinet links no library but NVIDIA's.");
}

}  // namespace

std::string object_name(std::size_t index) { return concat("source", 1'000'000 + index); }

Fields undefined_symbols_in(const std::string& log) {
  Fields symbols;
  for (const auto line : split(log, '\n')) {
    if (contains(line, "error: undefined"))
      symbols.emplace_back(between(line, "symbol: ", "\n").value_or(""));
  }
  return symbols;
}

void report_link_errors(const std::string& log, const std::vector<const SourceTree*>& trees,
                        const Fields& missing) {
  std::vector<Blocker> blockers;
  std::map<std::size_t, std::string> undefined;
  for (const auto line : split(log, '\n')) {
    const auto error = between(line, "error: ", "\n");
    if (!error) {
      if (!blockers.empty()) place_by(line, trees, blockers.back().diagnostic);
    } else if (error->starts_with("undefined")) {
      const std::string_view symbol = between(line, "symbol: ", "\n").value_or("");
      undefined[blockers.size()] = symbol;
      blockers.push_back(explain_undefined(symbol));
      if (!missing.empty()) blame_libraries(missing, blockers.back());
    } else if (error->starts_with("duplicate symbol")) {
      blockers.push_back({{{},
                           0,
                           0,
                           readable(between(line, "symbol: ", "\n").value_or("")) +
                               " is defined in two of the sources"},
                          Fault::user,
                          "Keep one definition, or make each static or inline."});
    } else {
      blockers.push_back(
          {{{}, 0, 0, concat("the host code does not link: ", *error)}, Fault::user});
    }
  }
  for (const auto& [index, symbol] : undefined)
    place_at_first_mention(symbol, trees, blockers[index].diagnostic);
  if (blockers.empty()) throw CompileError(concat("the linker failed:\n", trim(log)), log);
  report_blockers(blockers, log);
}

}  // namespace cubinet::detail

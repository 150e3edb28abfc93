#include "runtime/compile/repairer.hpp"

#include <map>
#include <set>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/ir/ptx_outline.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

using Kind = Repair::Kind;

std::optional<Kind> kind_of(const LoggedError& error) {
  constexpr auto symptoms = std::to_array<std::pair<std::string_view, Kind>>({
      {"not supported for a function-scope static", Kind::local},
      {"thread_local specifier for variable declarations in device code", Kind::local},
      {"dynamic initialization is not supported for a __device__ variable", Kind::global},
      {"dynamic initialization is not supported for __device__", Kind::global},
      {"expression must have a constant value", Kind::array},
      {"to a device-side kernel launch", Kind::launch},
  });
  for (const auto& [symptom, kind] : symptoms) {
    if (contains(error.message, symptom)) return kind;
  }
  return std::nullopt;
}

/// The word under the caret or, if that is in an array's first bound, the array's name.
std::string word_at_caret(const LoggedError& error, Kind kind) {
  const auto before = tokenize(error.before_caret());
  int depth = 0;
  for (std::size_t i = before.size(); kind == Kind::array && i-- > 1;) {
    if (before[i] == "]") ++depth;
    if (before[i] == "[" && depth-- == 0) return std::string(before[i - 1].text);
  }
  const auto after =
      tokenize(std::string_view(error.shown_line).substr(error.before_caret().size()));
  return after.empty() ? "" : std::string(after[0].text);
}

std::string unqualified(std::string_view symbol) {
  const std::string name = read_symbol(std::string(symbol)).value_or(SymbolName{}).name;
  return name.substr(name.rfind(':') + 1);
}

/// Inside a macro the compiler cannot say which one it meant, so constants are left alone.
bool may_be_constant(Kind kind, Tokens tokens, std::size_t name) {
  if (kind == Kind::launch) return false;
  const Tokens specifiers = read_variable_declaration(tokens, name)->specifiers(tokens);
  if (kind == Kind::array)
    return tokens[name + 2].kind == Token::Kind::number && tokens[name + 3] == "]";
  return has_any(specifiers, {"constexpr"}) ||
         (has_any(specifiers, {"const"}) && !has_any(specifiers, {"::", "auto"}));
}

}  // namespace

bool Repairer::add(const Repair& repair, Tokens tokens, int line) {
  if (std::find(repairs_.begin(), repairs_.end(), repair) != repairs_.end() ||
      !can_repair(repair.kind, tokens, repair.token)) {
    return false;
  }
  const Token& name = tokens[repair.token];
  if (line == 0) line = name.line;
  repairs_.push_back(repair);
  origins_.push_back(
      {std::string(name.text), line,
       concat(tree_.files()[repair.file].name, '(', line, "): error: a kernel uses ", name.text,
              ", which ",
              repair.kind == Kind::array ? "has no constant size" : "only host code can initialise",
              '\n')});
  return true;
}

void Repairer::adopt(const std::vector<Repair>& repairs) {
  std::map<std::size_t, std::vector<Token>> tokens;
  for (const Repair& repair : repairs) {
    auto& of_file = tokens[repair.file];
    if (of_file.empty()) of_file = tokenize(tree_.files().at(repair.file).text);
    add(repair, of_file);
  }
}

std::string Repairer::describe_from(std::size_t first) const {
  std::vector<std::string> places;
  for (std::size_t i = first; i < repairs_.size(); ++i) {
    places.push_back(concat(repairs_[i].kind == Kind::launch ? "the launch" : origins_[i].name,
                            " at ", tree_.files()[repairs_[i].file].name, ':', origins_[i].line));
  }
  return join(places, ", ");
}

void Repairer::learn_from_errors(const std::vector<LoggedError>& errors, const MacroIndex& macros) {
  std::set<std::tuple<std::string, int, int>> seen;  // a template repeats its errors
  for (const auto& error : errors) {
    if (seen.emplace(error.place.file, error.place.line, error.column).second) learn(error, macros);
  }
}

bool Repairer::read_expansions(std::string_view log) {
  bool is_new = false;
  for (std::size_t index = 0; index < expansions_.size(); ++index) {
    const auto shown = between(log, concat(Expansion::mark, index, ' '), "\"\n");
    if (!shown || expansions_[index].text) continue;
    expansions_[index].text = *shown;
    is_new = true;
  }
  // Initialisers run in the order of their repairs, so those are learned again, all in one run.
  if (is_new) repairs_.clear(), origins_.clear();
  return is_new;
}

bool Repairer::expand(std::size_t file, Tokens tokens, std::size_t caret,
                      const MacroIndex& macros) {
  const auto found = statement_to_expand(file, tokens, caret);
  const auto is_macro = [&](const Token& each) {
    return !macros.definitions_of(each.text).empty() || each.text.starts_with("C10_") ||
           each.text.starts_with("PD_BUILD_");
  };
  if (!found || std::none_of(&tokens[found->first], &tokens[caret + 1], is_macro)) return false;
  const bool overlaps = std::ranges::any_of(expansions_, [&](const Expansion& known) {
    return known.file == file && known.first <= found->last && found->first <= known.last;
  });
  if (!overlaps) expansions_.push_back(*found);
  return !overlaps;
}

bool Repairer::learn_in_expansions(Kind kind, std::size_t file, Tokens tokens, int line,
                                   std::string_view word) {
  for (int index = 0; index < std::ssize(expansions_); ++index) {
    const auto& [in_file, first, last, text] = expansions_[index];
    if (in_file != file || !text || tokens[first].line != line) continue;
    const auto within = tokenize(*text);
    for (std::size_t i = 0; i + 1 < within.size(); ++i) {
      if ((within[i] == word || kind == Kind::launch) && add({kind, file, i, index}, within, line))
        return true;
    }
  }
  return false;
}

bool Repairer::learn(const LoggedError& error, const MacroIndex& macros) {
  const auto kind = kind_of(error);
  const auto found = tree_.index_of(error.place.file);
  if (!kind || !found || error.column == 0) return false;
  const std::size_t file = *found;
  const auto tokens = tokenize(tree_.files()[file].text);
  const std::string word = word_at_caret(error, *kind);
  if (learn_in_expansions(*kind, file, tokens, error.place.line, word)) return true;

  for (std::size_t caret = 0; caret + 1 < tokens.size(); ++caret) {
    if (tokens[caret].line != error.place.line || tokens[caret] != word) continue;
    const bool is_macro = !macros.definitions_of(word).empty();
    // A macro among the specifiers may be `static` or `inline`.
    if (*kind == Kind::global && expand(file, tokens, caret, macros)) return true;
    if (!is_macro && add({*kind, file, caret}, tokens)) return true;
    if (tokens[caret + 1] == "(" && learn_in_macro(*kind, file, tokens, caret)) return true;
    if (expand(file, tokens, caret, macros)) return true;
    if (*kind != Kind::launch && !contains(error.message, "thread_local")) continue;
    // The caret is elsewhere in the statement.
    bool learned = false;
    std::size_t start = caret;
    while (start > 0 && !is_one_of(tokens[start - 1].text, {";", "{", "}"})) --start;
    for (std::size_t i = start; i < tokens.size() && tokens[i] != ";"; ++i)
      learned |= add({*kind, file, i}, tokens);
    if (learned) return true;
  }
  return false;
}

bool Repairer::learn_in_macro(Kind kind, std::size_t file, Tokens tokens, std::size_t caret) {
  if (kind == Kind::global) return false;
  bool learned = false;
  std::set<std::string_view> words;
  for (std::size_t i = caret, end = closing_bracket(tokens, caret + 1); i < end; ++i) {
    words.insert(tokens[i].text);
    if (can_repair(kind, tokens, i) && !may_be_constant(kind, tokens, i))
      learned |= add({kind, file, i}, tokens);
  }
  if (learned || kind != Kind::launch) return learned;
  for (std::size_t other = 0; other < tree_.files().size(); ++other) {
    const auto all = tokenize(tree_.files()[other].text);
    for (const Tokens directive : directives(all)) {
      if (directive.size() < 3 || directive[1] != "define" || !words.contains(directive[2].text))
        continue;
      for (const Token& token : directive)
        learned |= add({kind, other, static_cast<std::size_t>(&token - all.data())}, all);
    }
  }
  return learned;
}

void Repairer::learn_from_function_tables(std::string_view ptx) {
  const ptx::Outline outline = ptx::read_outline(ptx);
  std::set<std::string> names;
  for (const auto& variable : outline.variables) {
    const auto words = ptx::words_in(variable.initializer);
    if (contains(variable.initializer, "_ZTV") ||
        std::any_of(outline.functions.begin(), outline.functions.end(), [&](const auto& each) {
          return !each.is_kernel && words.contains(each.name);
        })) {
      names.insert(unqualified(variable.storage.name));
    }
  }
  for (std::size_t file = 0; file < tree_.files().size(); ++file) {
    const auto tokens = tokenize(tree_.files()[file].text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (names.contains(std::string(tokens[i].text))) add({Kind::constant, file, i}, tokens);
    }
    std::size_t statement = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].directive != 0 || is_one_of(tokens[i].text, {";", "{", "}"})) {
        // Only namespaces are entered.
        const Tokens head = Tokens(tokens).subspan(statement, i - statement);
        if (tokens[i] == "{" && !has_any(head, {"namespace"})) i = closing_bracket(tokens, i);
        statement = i + 1;
      } else if (names.contains(std::string(tokens[i].text)) && tokens[statement] != "extern" &&
                 !can_repair(Kind::constant, tokens, i)) {
        add({Kind::global, file, i}, tokens);
      }
    }
  }
}

std::optional<std::string> Repairer::misuse(std::string_view log, std::string_view ptx) const {
  if (const auto id = leading_number<std::size_t>(between(log, "9host_onlyILi", "E").value_or("")))
    return origins_.at(*id).log;
  if (repairs_.empty()) return std::nullopt;
  const ptx::Outline outline = ptx::read_outline(ptx);
  for (const auto& variable : outline.variables) {
    const std::string name =
        replace_all(unqualified(variable.storage.name), "__cubinet_bytes_of_", "");
    const auto uses = [&](const ptx::Function& function) {
      return ptx::words_in(function.body.value_or("")).contains(variable.storage.name);
    };
    for (std::size_t id = 0; id < repairs_.size(); ++id) {
      if (repairs_[id].kind == Kind::global && origins_[id].name == name &&
          variable.space == ".global" &&
          std::any_of(outline.functions.begin(), outline.functions.end(), uses)) {
        return origins_[id].log;
      }
    }
  }
  return std::nullopt;
}

}  // namespace cubinet::detail

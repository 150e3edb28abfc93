#include "runtime/rewrite/macro_stack.hpp"

#include <optional>
#include <vector>

#include "runtime/base/text.hpp"
#include "runtime/rewrite/edits.hpp"

namespace cubinet::detail {
namespace {

using Headers = std::map<std::string, std::string>;

/// A push or a pop of `macro`, written as these tokens.
struct StackPragma {
  Tokens tokens;
  std::string_view verb;
  std::string_view macro;
};

std::optional<StackPragma> read_stack_pragma(Tokens tokens, std::string_view text) {
  const std::string_view verb = trim(text.substr(0, text.find('(')));
  const auto quoted = between(text, "\"", "\"").value_or("");
  const std::string_view macro = quoted.substr(0, quoted.find('\\'));
  if (!is_one_of(verb, {"push_macro", "pop_macro"}) || !is_identifier(macro)) return std::nullopt;
  return StackPragma{tokens, verb, macro};
}

std::string_view text_of(Tokens tokens) {
  return {tokens.front().text.data(), tokens.back().text.data() + tokens.back().text.size()};
}

/// A `_Pragma` can become a directive only if it has its line to itself.
std::vector<StackPragma> find_stack_pragmas(Tokens tokens) {
  std::vector<StackPragma> found;
  const auto add = [&](Tokens written, std::string_view text) {
    if (const auto pragma = read_stack_pragma(written, text)) found.push_back(*pragma);
  };
  for (const Tokens directive : directives(tokens)) {
    if (directive.size() > 2 && directive[1] == "pragma")
      add(directive, text_of(directive.subspan(2)));
  }
  for (std::size_t i = 1; i + 3 < tokens.size(); ++i) {
    const int line = tokens[i].line;
    if (tokens[i] == "_Pragma" && tokens[i].directive == 0 && tokens[i - 1].line < line &&
        tokens[i + 3].line == line && (i + 4 == tokens.size() || tokens[i + 4].line > line)) {
      add(tokens.subspan(i, 4), tokens[i + 2].text.substr(1));
    }
  }
  return found;
}

/// The state of one macro is a number: 0 if the user has removed it, that of one of the user's
/// definitions, or `untouched` if it is as other headers have left it.
class MacroStack {
 public:
  explicit MacroStack(std::string_view macro) : macro_(macro) {}

  /// These return the directive that takes the place of the user's.
  std::string define(std::string_view directive) {
    definitions_.emplace_back(directive);
    return include(concat(definitions_.size()));
  }
  [[nodiscard]] std::string include(std::string_view step) const {
    return concat("#include <", header(step), '>');
  }

  void write(Headers& headers) const {
    const std::string state = variable("state");
    headers[header("0")] = concat("#undef ", macro_, '\n', set(state, 0));
    for (int i = 1; i <= count(); ++i)
      headers[header(concat(i))] = concat(definitions_[i - 1], '\n', set(state, i));

    std::string& push = headers[header("push_macro")] = "#if 0\n";
    std::string& pop = headers[header("pop_macro")] = "#if 0\n";
    for (int level = 0; level < depth; ++level) {
      push += concat("#elif !defined ", variable(concat(level)), '\n', save(level));
      const int top = depth - 1 - level;
      pop += concat("#elif defined ", variable(concat(top)), '\n', restore(top));
    }
    push += concat("#else\n#error cubinet does not support more than ", depth,
                   " nested pushes of the macro ", macro_, "\n#endif\n");
    pop += "#endif\n";
  }

 private:
  static constexpr int depth = 8;
  static constexpr int untouched = -1;

  static std::string set(const std::string& name, int value) {
    return concat("#undef ", name, "\n#define ", name, ' ', value, '\n');
  }
  [[nodiscard]] int count() const { return static_cast<int>(definitions_.size()); }
  [[nodiscard]] std::string header(std::string_view step) const {
    return concat("@macro.", macro_, '.', step);
  }
  [[nodiscard]] std::string variable(std::string_view part) const {
    return concat("__cubinet_", part, "_of_", macro_);
  }

  [[nodiscard]] std::string save(int level) const {
    const std::string saved = variable(concat(level));
    std::string text = concat("#ifndef ", macro_, '\n', set(saved, 0));
    for (int i = 1; i <= count(); ++i)
      text += concat("#elif ", variable("state"), " == ", i, '\n', set(saved, i));
    return concat(text, "#else\n", set(saved, untouched), set(variable("state"), untouched),
                  "#endif\n");
  }

  [[nodiscard]] std::string restore(int level) const {
    const std::string saved = variable(concat(level));
    const std::string removal = concat("#undef ", macro_, '\n');
    std::string text = "#if 0\n";
    for (int i = 0; i <= count(); ++i)
      text += concat("#elif ", saved, " == ", i, '\n', removal, include(concat(i)), '\n');
    const std::string lost = macro_ == "assert"
                                 ? "#include <assert.h>\n"
                                 : concat("#define ", macro_, " __cubinet_lost_macro()\n");
    return concat(text, "#elif ", variable("state"), " != ", untouched, '\n', removal, lost,
                  set(variable("state"), untouched), "#endif\n#undef ", saved, '\n');
  }

  std::string macro_;
  std::vector<std::string> definitions_;
};

}  // namespace

void emulate_macro_stacks(Headers& headers) {
  std::map<std::string, MacroStack, std::less<>> stacks;
  for (const auto& [name, text] : headers) {
    if (!contains(text, "_macro")) continue;
    const auto tokens = tokenize(text);
    for (const StackPragma& pragma : find_stack_pragmas(tokens))
      stacks.try_emplace(std::string(pragma.macro), pragma.macro);
  }
  if (stacks.empty()) return;

  for (auto& [name, text] : headers) {
    const auto tokens = tokenize(text);
    Edits edits(text);
    for (const auto& [written, verb, macro] : find_stack_pragmas(tokens))
      edits.replace(written.front(), written.back(), stacks.find(macro)->second.include(verb));
    for (const Tokens directive : directives(tokens)) {
      if (directive.size() < 3 || !is_one_of(directive[1].text, {"define", "undef"})) continue;
      const auto found = stacks.find(directive[2].text);
      if (found == stacks.end()) continue;
      MacroStack& stack = found->second;
      edits.replace(
          directive.front(), directive.back(),
          directive[1] == "undef" ? stack.include("0") : stack.define(text_of(directive)));
    }
    text = edits.apply();
  }
  for (const auto& [name, stack] : stacks) stack.write(headers);
}

}  // namespace cubinet::detail

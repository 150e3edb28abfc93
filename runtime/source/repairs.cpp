#include "runtime/source/repairs.hpp"

#include <functional>

#include "runtime/base/text.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

using Kind = Repair::Kind;

bool is_storage(const Token& token) {
  return is_one_of(token.text, {"static", "extern", "inline", "thread_local", "constexpr"});
}

Tokens range(Tokens tokens, std::size_t first, std::size_t end) {
  return tokens.subspan(first, end - first);
}

/// From `at` to the end of its block.
Tokens rest_of_block(Tokens tokens, std::size_t at) {
  std::size_t end = at;
  while (end < tokens.size() && tokens[end] != "}")
    end = (tokens[end] == "{" ? closing_bracket(tokens, end) : end) + 1;
  return range(tokens, at, std::min(end, tokens.size()));
}

bool in_unnamed_namespace(Tokens tokens, std::size_t at) {
  for (std::size_t i = 1; i < at; ++i) {
    if (tokens[i - 1] == "namespace" && tokens[i] == "{" && closing_bracket(tokens, i) > at)
      return true;
  }
  return false;
}

bool has_capture_by_copy(Tokens tokens) {
  return std::adjacent_find(tokens.begin(), tokens.end(), [](const Token& a, const Token& b) {
           return a == "[" && b == "=";
         }) != tokens.end();
}

/// Turns one declarator into the definition of its type, and then the text that uses it. The
/// declarator's and the initialiser's tokens stay in place, so that other rewrites reach them.
class VariableRepair {
 public:
  VariableRepair(Tokens tokens, std::size_t name, std::size_t id, Edits& edits)
      : tokens_(tokens),
        at_(read_variable_declaration(tokens, name).value()),
        specifiers_(at_.specifiers(tokens)),
        id_(concat(id)),
        name_(spell(range(tokens, at_.qualified_name, name + 1))),
        edits_(edits) {}

  void global() {
    const bool is_private =
        has_any(specifiers_, {"static"}) || in_unnamed_namespace(tokens_, at_.name);
    const char* macro = at_.qualified_name != at_.name ? "MEMBER"
                        : is_private                   ? "PRIVATE"
                                                       : "GLOBAL";
    const char* linkage = has_any(specifiers_, {"inline"}) ? "weak" : "visible";
    construct(concat("static auto __cubinet_make", id_, "()"),
              concat("__CUBINET_", macro, '(', id_, ", ", linkage, ", ", name_, ')'), "; }");
  }

  void local() {
    const char* macro = has_any(specifiers_, {"thread_local"}) ? "THREAD_LOCAL" : "STATIC";
    construct(concat("const auto __cubinet_make", id_, " = [&]()"),
              concat("__CUBINET_", macro, '(', id_, ", ", name_, ')'),
              "; __cubinet_once_" + name_ + ".end(); }");
  }

  void array() {
    const std::size_t close = closing_bracket(tokens_, at_.name + 1);
    begin(" typedef ");
    edits_.replace(tokens_[at_.name], tokens_[close], "__cubinet_type" + id_);
    const std::string length = spell(range(tokens_, at_.name + 2, close));
    const bool has_values = at_.initialiser != at_.end;
    lead_initialiser(concat("; __CUBINET_ARRAY(", id_, ", ", name_, ", ", length, ')',
                            has_values ? concat("; __cubinet_array", id_, ".fill(") : ""));
    finish(has_values ? ")" : "");

    const Tokens block = rest_of_block(tokens_, at_.end);
    for (std::size_t i = 0; i + 3 < block.size(); ++i) {
      const bool bracketed = block[i + 1] == "(" && block[i + 2] == name_ && block[i + 3] == ")";
      const bool bare = block[i + 1] == name_ && !is_one_of(block[i + 2].text, {"[", "->", "."});
      if (block[i] == "sizeof" && (bracketed || bare))
        edits_.replace(block[i], block[i + (bare ? 1 : 3)], "::__cubinet::size_of(" + name_ + ')');
    }
  }

 private:
  /// `head` ends in a placement `new` of the type, which the initialiser then follows.
  void construct(const std::string& maker, const std::string& head, const std::string& tail) {
    const std::string type = "__cubinet_type" + id_;
    const bool assigns = tokens_[at_.initialiser] == "=";
    if (has_any(specifiers_, {"auto"})) {
      const std::string make = concat("__cubinet_make", id_, "()");
      begin("", maker + " -> ");
      edits_.replace(tokens_[at_.qualified_name], tokens_[at_.name], "");
      lead_initialiser("{ return ");
      return finish(
          concat("; }; using ", type, " = decltype(", make, "); ", head, '(', make, ')', tail));
    }
    const Tokens values = range(tokens_, at_.initialiser + (assigns ? 1 : 0), at_.end);
    const bool needs_brackets = assigns && values.front() != "{";
    const bool needs_bound = tokens_[at_.name + 1] == "[" && tokens_[at_.name + 2] == "]";
    begin(" typedef ");
    edits_.replace(tokens_[at_.qualified_name], tokens_[at_.name], type + (needs_bound ? "_" : ""));
    const std::string bound =
        needs_bound ? concat("using ", type, " = decltype(", type, '_', spell(values), "); ") : "";
    lead_initialiser(concat("; ", bound, head, needs_brackets ? "(" : ""));
    finish((needs_brackets ? ")" : "") + tail);
  }

  /// Starts a statement of its own, with the specifiers that belong to the type.
  void begin(const std::string& after, const std::string& before = {}) {
    if (at_.declarator == at_.specifiers_end) {
      edits_.insert_before(specifiers_.front(), before);
      for (std::size_t i = 0; i < specifiers_.size(); ++i) {
        if (specifiers_[i] == "{") i = closing_bracket(specifiers_, i);
        if (i < specifiers_.size() && is_storage(specifiers_[i]))
          edits_.replace(specifiers_[i], specifiers_[i], "");
      }
    } else {
      std::vector<Token> type;
      std::remove_copy_if(specifiers_.begin(), specifiers_.end(), std::back_inserter(type),
                          is_storage);
      const Token& comma = tokens_[at_.declarator - 1];
      edits_.replace(comma, comma, concat("; ", before, spell(type), ' '));
    }
    edits_.insert_before(tokens_[at_.declarator], after);
  }

  void lead_initialiser(std::string text) {
    const Token& first = tokens_[at_.initialiser];
    edits_.insert_before(first, std::move(text));
    if (first == "=") edits_.replace(first, first, "");
  }

  void finish(std::string text) {
    const Token& end = tokens_[at_.end];
    edits_.insert_before(end, std::move(text));
    if (end == ",") edits_.replace(end, end, concat("; ", spell(specifiers_), ' '));
  }

  Tokens tokens_;
  VariableDeclaration at_;
  Tokens specifiers_;
  std::string id_;
  std::string name_;
  Edits& edits_;
};

void repair_launch(Tokens tokens, std::size_t token, Edits& edits) {
  const auto [kernel, open, close] = read_launch(tokens, token).value();
  edits.replace(tokens[kernel], tokens[open + 2],
                concat("__CUBINET_LAUNCH(", spell(range(tokens, kernel, open)), ").configured("));
  edits.replace(tokens[close], tokens[close + 2], ")");
}

void repair_constant(Tokens tokens, std::size_t name, Edits& edits) {
  for (const Token& each : read_variable_declaration(tokens, name)->specifiers(tokens)) {
    if (each == "constexpr") edits.replace(each, each, "__CUBINET_HOST_CONSTANT");
  }
}

void repair_each(const std::vector<Repair>& repairs, std::size_t file, int expansion, Tokens tokens,
                 Edits& edits) {
  // Last first: of two repaired variables in one statement, the later one replaces the comma.
  std::map<std::size_t, std::size_t, std::greater<>> by_place;
  for (std::size_t id = 0; id < repairs.size(); ++id) {
    if (repairs[id].file == file && repairs[id].expansion == expansion)
      by_place[repairs[id].token] = id;
  }
  for (const auto& [token, id] : by_place) {
    switch (repairs[id].kind) {
      case Kind::global: VariableRepair(tokens, token, id, edits).global(); break;
      case Kind::local: VariableRepair(tokens, token, id, edits).local(); break;
      case Kind::array: VariableRepair(tokens, token, id, edits).array(); break;
      case Kind::launch: repair_launch(tokens, token, edits); break;
      case Kind::constant: repair_constant(tokens, token, edits);
    }
  }
}

}  // namespace

bool can_repair(Kind kind, Tokens tokens, std::size_t token) {
  if (kind == Kind::launch) return read_launch(tokens, token).has_value();
  const auto at = read_variable_declaration(tokens, token);
  if (!at || tokens[token].directive != 0) return false;
  const Tokens specifiers = at->specifiers(tokens);
  if (kind == Kind::constant) return has_any(specifiers, {"constexpr"});
  // Those inside the definition of the variable's class are not the variable's.
  const Tokens own(specifiers.begin(), std::find(specifiers.begin(), specifiers.end(), "{"));
  if (has_any(own, {"__device__", "__constant__", "__shared__", "__managed__", "template",
                    "alignas", "__align__", "__attribute__"}) ||
      has_any(range(tokens, at->declarator, token), {"&"}) ||
      (tokens[at->initialiser] == "=" && at->initialiser + 1 == at->end) ||
      (own.size() != specifiers.size() &&
       (tokens[at->end] == "," || at->declarator != at->specifiers_end))) {
    return false;
  }
  const bool is_static = has_any(own, {"static"});
  const bool per_thread = has_any(own, {"thread_local"});
  switch (kind) {
    case Kind::global: return !per_thread && !(is_static && has_any(own, {"inline"}));
    // A `thread_local` becomes a local reference, whose object `[=]` would copy.
    case Kind::local:
      return per_thread ? !has_capture_by_copy(rest_of_block(tokens, at->end)) : is_static;
    default:
      return tokens[token + 1] == "[" && tokens[token + 2] != "]" && at->qualified_name == token &&
             std::none_of(own.begin(), own.end(), is_storage);
  }
}

std::optional<Expansion> statement_to_expand(std::size_t file, Tokens tokens, std::size_t at) {
  std::size_t first = at;
  while (first > 0 && tokens[first - 1].directive == 0 &&
         !is_one_of(tokens[first - 1].text, {";", "{", "}", ")", ":"}))
    --first;
  std::size_t last = tokens[at + 1] == "(" ? closing_bracket(tokens, at + 1) : at;
  if (last + 1 < tokens.size() &&
      (first < at || is_one_of(tokens[last + 1].text, {"=", "(", ".", ";"})))
    last = find_outside_groups(tokens, last + 1, {";"});
  if (last >= tokens.size()) return std::nullopt;
  const Tokens statement = range(tokens, first, last + 1);
  if (std::ranges::any_of(statement, [](const Token& each) { return each.directive != 0; }) ||
      find_outside_groups(statement, 0, {"("}) < at - first)
    return std::nullopt;
  return Expansion{file, first, last};
}

void apply_repairs(const std::vector<Repair>& repairs, const std::vector<Expansion>& expansions,
                   std::size_t file, Tokens tokens, Edits& edits) {
  for (int index = 0; index < std::ssize(expansions); ++index) {
    const auto& [in_file, first, last, text] = expansions[index];
    if (in_file != file) continue;
    if (text) {
      Edits within(*text);
      repair_each(repairs, file, index, tokenize(*text), within);
      edits.replace(tokens[first], tokens[last], within.apply());
    } else {
      edits.insert_before(tokens[first], concat("__CUBINET_SHOW(", index, ", "));
      edits.replace(tokens[last], tokens[last], concat(tokens[last].text, ')'));
    }
  }
  repair_each(repairs, file, -1, tokens, edits);
}

}  // namespace cubinet::detail

#include "runtime/diagnosis/declared_names.hpp"

#include <set>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

bool is_name(const Token& token) { return token.kind == Token::Kind::word; }

bool looks_like_a_macro(std::string_view word) {
  const auto start = word.substr(0, 3);
  return word.starts_with("__") || word.starts_with("PyAPI_") ||
         (start.size() == 3 &&
          std::none_of(start.begin(), start.end(), [](char c) { return c >= 'a'; }) &&
          contains(word, "_"));
}

/// The indices of the tokens that are in no brackets. A bracket that opens is among them.
std::vector<std::size_t> outermost(Tokens tokens) {
  std::vector<std::size_t> found;
  int angles = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (angles == 0) found.push_back(i);
    if (is_one_of(tokens[i].text, {"(", "[", "{"})) {
      i = closing_bracket(tokens, i);
    } else if (tokens[i] == "<" && i > 0 && is_name(tokens[i - 1]) && tokens[i - 1] != "operator") {
      ++angles;
    } else if (tokens[i] == ">" && angles > 0) {
      --angles;
    }
  }
  return found;
}

Tokens inside(Tokens tokens, std::size_t open) {
  return tokens.subspan(open + 1, closing_bracket(tokens, open) - open - 1);
}

/// `Tensor`, of `const at::Tensor<int>`.
std::string last_name(Tokens type) {
  std::string_view name;
  for (const std::size_t i : outermost(type)) {
    if (is_name(type[i]) && type[i] != "final") name = type[i].text;
  }
  return std::string(name);
}

Overload read_overload(Tokens list, bool is_template) {
  Overload overload{.is_template = is_template};
  bool is_open = false;
  for (const Tokens parameter : split_list(list)) {
    if (parameter.size() == 1 && parameter[0] == "void") break;
    const auto end = std::find(parameter.begin(), parameter.end(), "=");
    std::string words = " ";
    for (const Token& token : Tokens(parameter.begin(), end)) words += concat(token.text, ' ');
    is_open |= contains(words, ". . .");
    if (end == parameter.end() && !is_open) ++overload.least;
    overload.parameters.push_back(std::move(words));
  }
  overload.most = is_open ? SIZE_MAX : overload.parameters.size();
  return overload;
}

/// Takes one statement at a time, up to its `;` or `{`, and enters only namespaces and classes.
class DeclarationReader {
 public:
  explicit DeclarationReader(DeclaredNames& names) : names_(names) {}

  void read(Tokens tokens) {
    for (std::size_t start = 0, i = 0; i < tokens.size(); ++i) {
      const Tokens head = tokens.subspan(start, i - start);
      if (tokens[i] == "(") {
        i = closing_bracket(tokens, i);
        continue;
      }
      if (tokens[i] == ";") {
        declare(head);
      } else if (tokens[i] == "}") {
        leave();
      } else if (tokens[i] == "{") {
        if (!enter(head, tokens, i)) i = closing_bracket(tokens, i);
      } else if (!follow_namespace_macro(tokens, i)) {
        continue;
      }
      start = i + 1;
    }
  }

 private:
  DeclaredNames::Scope& here() { return names_.scope(open_.back()); }
  DeclaredNames::Overloads& add(std::string_view name) { return here().names[std::string(name)]; }
  void leave() {
    if (open_.size() > 1) open_.pop_back();
  }

  /// Declares `a::b` or `a, b`, and enters the innermost.
  void enter_namespace(Tokens name) {
    open_.push_back(open_.back());
    for (const Token& token : name) {
      if (!is_name(token)) continue;
      const std::string part = token == "PYBIND11_NAMESPACE" ? "pybind11" : std::string(token.text);
      if (looks_like_a_macro(part) || part == "inline") continue;
      add(part);
      open_.back() = part;
    }
  }

  /// `PYBIND11_NAMESPACE_BEGIN(detail)`, `THRUST_NAMESPACE_END` and the like.
  bool follow_namespace_macro(Tokens tokens, std::size_t& i) {
    const auto word = tokens[i].text;
    if (!is_name(tokens[i]) || !contains(word, "NAMESPACE")) return false;
    const bool begins = contains(word, "BEGIN");
    if (!begins && !contains(word, "END")) return false;
    const bool has_names = i + 1 < tokens.size() && tokens[i + 1] == "(";
    if (!begins) {
      leave();
    } else if (has_names) {
      enter_namespace(inside(tokens, i + 1));
    } else {
      open_.push_back(lower_case(word.substr(0, word.find('_', 1))));
    }
    if (has_names) i = closing_bracket(tokens, i + 1);
    return true;
  }

  /// Returns whether the brace at `open` is that of a namespace or a class.
  bool enter(Tokens head, Tokens tokens, std::size_t open) {
    const auto outer = outermost(head);
    const auto first_of = [&](std::initializer_list<std::string_view> words, std::size_t from) {
      const auto found = std::find_if(outer.begin(), outer.end(), [&](std::size_t i) {
        return i >= from && is_one_of(head[i].text, words);
      });
      return found != outer.end() ? *found : head.size();
    };
    if (const auto at = first_of({"namespace"}, 0); at < head.size()) {
      enter_namespace(at > 0 && head[at - 1] == "inline" ? Tokens() : head.subspan(at + 1));
      return true;
    }
    if (head.size() > 1 && head[head.size() - 2] == "extern") {
      enter_namespace({});
      return true;
    }
    const auto key = first_of({"class", "struct", "union", "enum"}, 0);
    if (key == head.size() || first_of({"="}, key) < head.size() ||
        is_one_of(head.back().text, {")", "const", "noexcept", "override"})) {
      declare(head);
      return false;
    }
    declare(head.first(key));  // a macro with no `;`
    const auto colon = first_of({":"}, key);
    const std::string name = last_name(head.subspan(key, colon - key));
    add(name);
    DeclaredNames::Scope& type = names_.scope(name);
    type.is_class = true;
    if (head[key] == "enum") {
      const bool is_scoped = first_of({"class", "struct"}, key) < head.size();
      for (const Tokens item : split_list(inside(tokens, open))) {
        if (item.empty()) continue;
        type.names[std::string(item[0].text)];
        if (!is_scoped) add(item[0].text);
      }
      return false;
    }
    for (const Tokens base : split_list(head.subspan(colon))) type.bases.push_back(last_name(base));
    open_.push_back(name);
    return true;
  }

  void declare(Tokens head) {
    const auto has = [&](std::string_view word) {
      return std::find(head.begin(), head.end(), word) != head.end();
    };
    if (head.empty()) return;
    if (has("using") && has("namespace")) return here().bases.push_back(last_name(head));
    const bool is_using = has("using");
    for (const std::size_t i : outermost(head)) {
      if (head[i] == "operator") return declare_operator(head.subspan(i), has("template"));
      if (head[i] == "=") {
        if (i > 0 && (is_using || has("namespace")))
          names_.scope(head[i - 1].text).bases.push_back(last_name(head.subspan(i)));
        return;
      }
      // A pointer to a function.
      if (const auto after = head[i] == "(" ? closing_bracket(head, i) + 1 : head.size();
          after < head.size() && head[after] == "(") {
        add(last_name(inside(head, i)));
      }
      if (!is_name(head[i]) || (i > 0 && head[i - 1] == "::" && !is_using)) continue;
      const auto next = i + 1 < head.size() ? head[i + 1].text : ",";
      if (is_one_of(next, {",", "[", "=", ":"}) || looks_like_a_macro(next)) add(head[i].text);
      if (next != "(") continue;
      if (!looks_like_a_macro(head[i].text)) {
        add(head[i].text).push_back(read_overload(inside(head, i + 1), has("template")));
        continue;
      }
      // It may declare its arguments, as `TORCH_ARG(double, eps)` does.
      add(head[i].text);
      if (open_.back().empty() && !contains(head[i].text, "DECLARE")) continue;
      for (const Tokens argument : split_list(inside(head, i + 1))) add(last_name(argument));
    }
  }

  void declare_operator(Tokens rest, bool is_template) {
    std::string name;
    std::size_t open = 0;
    for (; open < rest.size() && (open < 2 || rest[open] != "("); ++open) name += rest[open].text;
    if (open < rest.size()) add(name).push_back(read_overload(inside(rest, open), is_template));
  }

  DeclaredNames& names_;
  std::vector<std::string> open_{""};
};

}  // namespace

std::vector<Tokens> split_list(Tokens tokens) {
  std::vector<Tokens> items;
  std::size_t start = 0;
  for (const std::size_t i : outermost(tokens)) {
    if (tokens[i] != ",") continue;
    items.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  if (!tokens.empty()) items.push_back(tokens.subspan(start));
  return items;
}

void DeclaredNames::read(Tokens tokens) {
  for (const Tokens directive : directives(tokens)) {
    if (directive.size() > 2 && directive[1] == "define")
      scope("").names[std::string(directive[2].text)];
  }
  std::vector<Token> code;
  std::copy_if(tokens.begin(), tokens.end(), std::back_inserter(code),
               [](const Token& token) { return token.directive == 0; });
  DeclarationReader(*this).read(code);
}

std::vector<const DeclaredNames::Overloads*> DeclaredNames::find(std::string_view scope,
                                                                 std::string_view name) const {
  std::vector<const Overloads*> found;
  std::set<std::string_view> seen;
  for (std::vector<std::string_view> left{scope}; !left.empty();) {
    const auto each = scopes_.find(left.back());
    left.pop_back();
    if (each == scopes_.end() || !seen.insert(each->first).second) continue;
    const auto& [names, bases, is_class] = each->second;
    if (const auto own = names.find(name); own != names.end()) found.push_back(&own->second);
    std::copy_if(bases.begin(), bases.end(), std::back_inserter(left),
                 [](const std::string& base) { return !base.empty(); });
  }
  return found;
}

bool DeclaredNames::has(std::string_view scope, std::string_view name) const {
  return !find(scope, name).empty();
}

DeclaredNames::Overloads DeclaredNames::overloads(std::string_view scope,
                                                  std::string_view name) const {
  Overloads all;
  for (const Overloads* some : find(scope, name)) all.insert(all.end(), some->begin(), some->end());
  return all;
}

std::vector<std::string_view> DeclaredNames::homes_of(std::string_view name) const {
  std::vector<std::string_view> homes;
  for (const auto& [home, scope] : scopes_) {
    if (scope.names.contains(name)) homes.push_back(home);
  }
  return homes;
}

}  // namespace cubinet::detail

#include "runtime/source/exceptions.hpp"

#include "runtime/base/text.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

constexpr std::string_view try_mark = "__cubinet_try_here";

bool is_at(Tokens tokens, std::size_t at, std::string_view text) {
  return at < tokens.size() && tokens[at] == text;
}

/// `struct Name : bases {`.
struct DerivedClass {
  std::string_view name;
  std::vector<Tokens> bases;  ///< each with its access
  std::size_t open;
};

std::optional<DerivedClass> derived_class_at(Tokens tokens, std::size_t at) {
  if (!is_one_of(tokens[at].text, {"struct", "class"}) || (at > 0 && tokens[at - 1] == "enum"))
    return std::nullopt;
  std::size_t colon = at + 1;
  while (colon < tokens.size() && tokens[colon].kind == Token::Kind::word) ++colon;
  if (colon == at + 1 || !is_at(tokens, colon, ":")) return std::nullopt;
  DerivedClass found{tokens[colon - (tokens[colon - 1] == "final" ? 2 : 1)].text, {}, colon};
  while (tokens[found.open] != "{") {
    const std::size_t start = found.open + 1;
    found.open = find_outside_groups(tokens, start, {",", "{", ";", "#"});
    if (found.open == start || (!is_at(tokens, found.open, ",") && !is_at(tokens, found.open, "{")))
      return std::nullopt;
    found.bases.push_back(tokens.subspan(start, found.open - start));
  }
  return found;
}

/// `b`, of `public a::b<c>`.
std::string_view name_of_base(Tokens base) {
  return std::find(base.begin() + 1, base.end(), "<")[-1].text;
}

/// The `{` of a destructor that has a statement, if its `~` is at `at`.
std::optional<std::size_t> destructor_body_at(Tokens tokens, std::size_t at) {
  if (tokens[at] != "~" || !is_at(tokens, at + 2, "(")) return std::nullopt;
  std::size_t open = at + (is_at(tokens, at + 3, "void") ? 4 : 3);
  if (!is_at(tokens, open++, ")")) return std::nullopt;
  while (open < tokens.size() && tokens[open].kind == Token::Kind::word)
    open = is_at(tokens, open + 1, "(") ? closing_bracket(tokens, open + 1) + 1 : open + 1;
  if (!is_at(tokens, open, "{") || is_at(tokens, open + 1, "}")) return std::nullopt;
  return open;
}

bool declares_a_name(Tokens declaration) {
  const auto is_keyword = [](const Token& token) {
    return is_one_of(token.text, {"const", "volatile", "int", "long", "short", "char", "double"});
  };
  if (declaration.size() < 2 || declaration.back().kind != Token::Kind::word ||
      is_keyword(declaration.back()))
    return false;
  const Token& before = declaration[declaration.size() - 2];
  return before != "::" && (declaration.size() > 2 || before != "const");
}

void rewrite_handler(Tokens tokens, std::size_t at, Edits& edits) {
  const std::size_t close = closing_bracket(tokens, at + 1);
  if (!is_at(tokens, close + 1, "{")) return;
  const Tokens declaration = tokens.subspan(at + 2, close - at - 2);
  const std::string declared = spell(declaration);
  edits.replace(
      tokens[at], tokens[close + 1],
      declared == "..."
          ? "__CUBINET_CATCH_ALL {"
          : concat("__CUBINET_CATCH(", declared, ") {",
                   declares_a_name(declaration) ? declared + " = *__cubinet_caught;" : ""));
  // An `else` that follows must not join the chain of handlers.
  if (const std::size_t end = closing_bracket(tokens, close + 1); is_at(tokens, end + 1, "else"))
    edits.insert_before(tokens[end + 1], "else {} ");
}

void list_bases(Tokens tokens, std::size_t at, const DerivedClass& derived, Edits& edits) {
  const bool is_class = tokens[at] == "class";
  std::string listed(derived.name);
  for (Tokens base : derived.bases) {
    if (has_any(base, {"private", "protected"}) || (is_class && !has_any(base, {"public"})))
      continue;
    while (base.size() > 1 && is_one_of(base[0].text, {"public", "virtual"}))
      base = base.subspan(1);
    const bool is_qualified = find_outside_groups(base, 0, {"::"}) < base.size();
    listed += concat(is_qualified ? ", typename " : ", ", spell(base));
  }
  edits.replace(tokens[derived.open], tokens[derived.open],
                concat("{ public: using __bases = ::__cubinet::Bases<", listed, ">;",
                       is_class ? " private:" : ""));
}

}  // namespace

ExceptionFacts::ExceptionFacts(const SourceTree& tree) {
  std::vector<std::pair<std::string_view, std::string_view>> derivations;
  for (const SourceFile& file : tree.files()) {
    const auto tokens = tokenize(file.text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      has_destructors |= destructor_body_at(tokens, i).has_value();
      if (tokens[i] == "throw" || tokens[i] == "catch") {
        for (std::size_t j = i + (tokens[i] == "catch" ? 2 : 1);
             j < tokens.size() && (tokens[j].kind == Token::Kind::word || tokens[j] == "::"); ++j)
          classes.insert(tokens[j].text);
      } else if (const auto derived = derived_class_at(tokens, i)) {
        for (const Tokens base : derived->bases)
          derivations.emplace_back(derived->name, name_of_base(base));
      }
    }
  }
  for (const auto& [derived, base] : derivations) {
    if (is_one_of(base, {"exception", "Error"}) || base.ends_with("_error")) classes.insert(base);
  }
  for (std::size_t known = 0; known != classes.size();) {
    known = classes.size();
    for (const auto& [derived, base] : derivations) {
      if (classes.contains(derived) || classes.contains(base)) classes.insert({derived, base});
    }
  }
}

void rewrite_exceptions(Tokens tokens, const ExceptionFacts& facts, Edits& edits) {
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token& next = tokens[i + 1];
    if (token == "throw" && next == "(" && is_at(tokens, i + 2, ")")) {
      edits.replace(token, tokens[i + 2], "noexcept");
    } else if (token == "throw") {
      edits.replace(token, token, next == ";" ? "__CUBINET_RETHROW" : "__CUBINET_THROW");
    } else if (token == "try" && next == "{") {
      edits.replace(token, token, std::string(try_mark));
    } else if (token == "catch" && next == "(") {
      rewrite_handler(tokens, i, edits);
    } else if (!facts.classes.empty() && (token == "struct" || token == "class")) {
      const auto derived = derived_class_at(tokens, i);
      if (derived && facts.classes.contains(derived->name)) list_bases(tokens, i, *derived, edits);
    } else if (facts.has_destructors) {
      if (const auto open = destructor_body_at(tokens, i))
        edits.replace(tokens[*open], tokens[*open], "{ __CUBINET_DESTRUCTOR;");
      // The optimiser would leave out the destructors that follow a call of such a function.
      if (token == "noreturn" && i > 0 && tokens[i - 1] == "[")
        edits.replace(token, token, "maybe_unused");
    }
  }
}

std::string capture_try_bodies(std::string text) {
  // The last first, so that an inner one is finished before it is copied.
  while (contains(text, try_mark)) {
    const auto tokens = tokenize(text);
    const auto mark = std::find(tokens.rbegin(), tokens.rend(), try_mark);
    if (mark == tokens.rend()) break;
    const auto open = static_cast<std::size_t>(tokens.rend() - mark);
    const std::size_t close = closing_bracket(tokens, open);
    std::string start = "__cubinet_unpaired_try";
    if (close < tokens.size() && tokens[close].directive == mark->directive) {
      const Tokens body = Tokens(tokens).subspan(open, close + 1 - open);
      const bool has_directives = std::ranges::any_of(
          body, [&](const Token& each) { return each.directive != mark->directive; });
      start =
          concat("__CUBINET_TRY_BEGIN ",
                 has_directives
                     ? concat(std::string_view(body.front().text.begin(), body.back().text.end()),
                              "\n#line ", mark->line, '\n')
                     : replace_all(replace_all(spell(body), "\\\n", ""), "\n", " "),
                 " __CUBINET_TRY_END");
    }
    text.replace(static_cast<std::size_t>(mark->text.data() - text.data()), try_mark.size(), start);
  }
  return text;
}

}  // namespace cubinet::detail

#include "runtime/rewrite/kernel_bodies.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// Whether the preprocessor cannot change which brace closes the first of these tokens.
bool is_plainly_nested(Tokens body) {
  int depth = 0;
  std::vector<int> conditions;  // the depth at each open `#if`
  for (std::size_t i = 0; i + 1 < body.size(); ++i) {
    if (body[i].directive == body[0].directive) {
      depth += static_cast<int>(body[i] == "{") - static_cast<int>(body[i] == "}");
    } else if (body[i].directive != body[i - 1].directive) {
      const auto word = body[i + 1].text;
      if (word.starts_with("include")) return false;
      if (word.starts_with("if")) conditions.push_back(depth);
      if (!word.starts_with("el") && word != "endif") continue;
      if (conditions.empty() || conditions.back() != depth) return false;
      if (word == "endif") conditions.pop_back();
    }
  }
  return conditions.empty();
}

std::string on_one_line(Tokens tokens) {
  std::string text;
  const char* end = nullptr;
  for (const Token& token : tokens) {
    if (token.directive != tokens[0].directive) continue;
    text += concat(token.text.data() == end ? "" : " ", token.text);
    end = token.text.data() + token.text.size();
  }
  return text;
}

}  // namespace

KernelBodies::KernelBodies(const MacroIndex& macros, bool macros_hide_braces)
    : macros_(macros),
      macros_hide_braces_(macros_hide_braces),
      openers_(macros.with_those_that_reach({"__global__"})),
      enders_(macros.with_those_that_reach({"{", "}", ";"})) {}

/// The `{` that follows `start` whichever way the preprocessor goes, and follows parameters.
std::optional<std::size_t> KernelBodies::end_of_head(Tokens tokens, std::size_t start) const {
  int brackets = 0;
  int conditions = 0;
  std::size_t last = start;
  for (std::size_t i = start + 1; i < tokens.size() && brackets >= 0 && conditions >= 0; ++i) {
    const Token& token = tokens[i];
    if (token.directive != tokens[start].directive) {
      if (tokens[start].directive != 0) break;
      if (token.directive == tokens[i - 1].directive || i + 1 == tokens.size()) continue;
      const auto word = tokens[i + 1].text;
      if (word.starts_with("include") || (word.starts_with("el") && conditions == 0)) break;
      conditions += static_cast<int>(word.starts_with("if")) - static_cast<int>(word == "endif");
      continue;
    }
    const bool follows_head = last == start || is_one_of(tokens[last].text, {")", "noexcept"}) ||
                              !macros_.definitions_of(tokens[last].text).empty();
    if (token == "{" && brackets == 0 && conditions == 0 && follows_head) return i;
    // Braces between brackets are a default argument, unless those are a macro's.
    const bool is_default = brackets > 0 && token == "{" && tokens[last] == "=";
    if (!is_default && enders_.contains(token.text)) break;
    if (is_default) i = closing_bracket(tokens, i);
    brackets += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    last = i;
  }
  return std::nullopt;
}

bool KernelBodies::may_be_in(std::string_view text) const {
  return std::ranges::any_of(openers_, [&](std::string_view word) { return contains(text, word); });
}

std::vector<KernelBodies::Body> KernelBodies::find(Tokens tokens) const {
  std::vector<Body> bodies;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view word = tokens[i].text;
    if (!openers_.contains(word) || enders_.contains(word)) continue;
    const auto open = end_of_head(tokens, i);
    if (!open) continue;
    const std::size_t last = tokens[i + 1] == "(" ? closing_bracket(tokens, i + 1) : i;
    const bool is_macro = !macros_.definitions_of(word).empty();
    bodies.push_back({*open, tokens.subspan(i, is_macro ? std::min(last + 1, *open) - i : 0)});
    i = *open;
  }
  return bodies;
}

void KernelBodies::skip(Tokens tokens, Edits& edits) const {
  for (const auto& [open, macro] : find(tokens)) {
    const std::size_t close = closing_bracket(tokens, open);
    std::string start =
        concat("{if constexpr(!__CUBINET_WANTS_BODY",
               macro.empty() ? "" : concat("&&__CUBINET_IS_KERNEL(", on_one_line(macro), ')'),
               "){__CUBINET_NO_BODY;}");
    if (!macros_hide_braces_ && close < tokens.size() &&
        is_plainly_nested(tokens.subspan(open, close + 1 - open))) {
      start += "else{";
      edits.replace(tokens[close], tokens[close], "}}");
    }
    edits.replace(tokens[open], tokens[open], start);
  }
}

}  // namespace cubinet::detail

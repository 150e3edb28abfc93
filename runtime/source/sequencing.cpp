#include "runtime/source/sequencing.hpp"

#include <ranges>
#include <utility>

#include "runtime/base/text.hpp"
#include "runtime/source/edits.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

/// A name or a bracketed expression, with the members, calls and subscripts that follow it.
struct Chain {
  std::size_t end = 0;
  /// The `.` or `->` of each call whose arguments might run before its object is worked out.
  std::vector<std::size_t> links;
  std::size_t last_bracket = 0;  ///< that closes the last of those calls
  /// The first call's object is a plain pointer that the arguments may change.
  bool holds_a_pointee = false;
};

class ChainReader {
 public:
  explicit ChainReader(Tokens tokens) : tokens_(tokens) {}

  /// Nothing, unless one surely starts there.
  [[nodiscard]] std::optional<Chain> read(std::size_t first) const {
    if (!may_start(first)) return std::nullopt;
    Chain chain;
    std::size_t at = text(first) == "(" ? first : name_end(first);
    if (text(at) == "{" && text(group_end(tokens_, at) + 1) == ".") at = group_end(tokens_, at) + 1;
    bool has_effects = text(at - 1) == "}";
    while (is_one_of(text(at), {"(", "[", ".", "->"})) {
      if (is_one_of(text(at), {"(", "["})) {
        at = group_end(tokens_, at) + 1;
        has_effects = true;
        continue;
      }
      const std::size_t dot = std::exchange(at, name_end(at + 1));
      if (text(at) == "(" && (has_effects || may_change_pointer(dot, at)) &&
          is_link(first, dot, at)) {
        chain.links.push_back(dot);
        chain.holds_a_pointee |= !has_effects;
        chain.last_bracket = group_end(tokens_, at);
      }
    }
    if (at >= tokens_.size() || std::ranges::any_of(part(first, at + 1), &Token::directive))
      return std::nullopt;
    chain.end = at;
    return chain;
  }

  /// Whether `|=`, `&=` or `^=` is there, and a call after it.
  [[nodiscard]] bool assigns_a_call(std::size_t at) const {
    return is_one_of(text(at), {"|", "&", "^"}) && text(at + 1) == "=" &&
           touches(tokens_[at], tokens_[at + 1]) && text(at - 1) != "operator" &&
           text(find_outside_groups(tokens_, at, {";", ")", "("})) == "(";
  }

 private:
  [[nodiscard]] std::string_view text(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }
  [[nodiscard]] bool is_word(std::size_t at) const {
    return at < tokens_.size() && tokens_[at].kind == Token::Kind::word;
  }
  [[nodiscard]] Tokens part(std::size_t first, std::size_t end) const {
    return tokens_.subspan(first, std::min(end, tokens_.size()) - first);
  }

  [[nodiscard]] bool may_start(std::size_t at) const {
    if (at == 0 || (!is_word(at) && text(at) != "(" && text(at) != "::")) return false;
    // After a directive, a name most likely starts a statement, and a bracket may be anything.
    const bool follows_a_directive = tokens_[at - 1].directive != 0;
    if (follows_a_directive && !is_word(at)) return false;
    const std::string_view before = follows_a_directive ? ";" : text(at - 1);
    if (follows_a_directive || tokens_[at - 1].kind == Token::Kind::punctuation
            ? is_one_of(before, {".", "->", "::"})
            : !is_one_of(before, {"return", "else", "do"}))
      return false;
    if (is_word(at)) {
      return !is_one_of(text(at), {"if", "for", "while", "switch", "return", "else", "do", "case",
                                   "new", "delete", "sizeof", "not", "operator", "decltype"});
    }
    const bool follows_a_condition =
        before == ")" &&
        is_one_of(text(opening_bracket(tokens_, at - 1) - 1), {"if", "for", "while"});
    // Otherwise it may continue what came before, or be a cast.
    return (follows_a_condition || !is_one_of(before, {")", "]", "}", ">"})) &&
           (text(at) == "::" || is_one_of(text(group_end(tokens_, at) + 1), {".", "->", "["}));
  }

  /// Past `a::template b<c>::d`.
  [[nodiscard]] std::size_t name_end(std::size_t at) const {
    do {
      while (is_one_of(text(at), {"::", "template"})) ++at;
      if (!is_word(at)) return at;
      if (text(++at) != "<") continue;
      const std::size_t close = group_end(tokens_, at);
      if (close != at && is_one_of(text(close + 1), {"(", "::", "{"})) at = close + 1;
    } while (text(at) == "::");
    return at;
  }

  /// As in `node->adopt(std::move(node), next())`.
  [[nodiscard]] bool may_change_pointer(std::size_t arrow, std::size_t open) const {
    const Tokens arguments = part(open, group_end(tokens_, open) + 1);
    const auto is_the_pointer = [&](const Token& token, const Token& next) {
      return token == text(arrow - 1) && token != "this" && !is_one_of(next.text, {"->", "."});
    };
    return text(arrow) == "->" &&
           std::ranges::adjacent_find(arguments, is_the_pointer) != arguments.end();
  }

  [[nodiscard]] bool is_link(std::size_t first, std::size_t dot, std::size_t open) const {
    // The object is spelled again for its type, which a lambda would change. That would also be
    // slow for pybind11's long chains, whose arguments have no effects.
    const Tokens object = part(first, dot);
    const auto ends_captures = [](const Token& token, const Token& next) {
      return token == "]" && is_one_of(next.text, {"(", "{"});
    };
    return !is_one_of(text(dot + 1).substr(0, 4), {"def", "def_"}) && text(dot + 1) != "value" &&
           std::ranges::count(part(open, group_end(tokens_, open)), Token::Kind::word,
                              &Token::kind) != 0 &&
           std::ranges::adjacent_find(object, ends_captures) == object.end() &&
           !contains(spell(object), "\n");
  }

  Tokens tokens_;
};

/// What leads up to `at` since the last statement or brace.
Tokens lead_of(Tokens tokens, std::size_t at) {
  std::size_t first = at;
  while (first > 0 && tokens[first - 1].directive == 0 &&
         !is_one_of(tokens[first - 1].text, {";", "{", "}"}))
    --first;
  return tokens.subspan(first, at - first);
}

/// Macros such as `FMT_CONSTEXPR` count, and `if constexpr` does not.
bool says_constexpr(Tokens lead) {
  return std::ranges::any_of(lead, [&](const Token& token) {
    const std::string word = lower_case(token.text);
    return (contains(word, "constexpr") || word == "consteval") &&
           (&token == lead.data() || (&token)[-1] != "if");
  });
}

/// Its arguments are not run, or may be quoted in a message.
bool may_only_look(const Token& name, const MacroIndex& macros) {
  const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  return name.kind == Token::Kind::word &&
         (std::ranges::none_of(name.text, is_small) || !macros.definitions_of(name.text).empty() ||
          is_one_of(name.text,
                    {"assert", "static_assert", "decltype", "sizeof", "noexcept", "constexpr"}));
}

/// The `{` of the statements that hold the chain at `first`, if they can take a variable for it.
/// `open` has the brackets around it.
std::optional<std::size_t> block_of(Tokens tokens, std::size_t first,
                                    const std::vector<std::size_t>& open,
                                    const MacroIndex& macros) {
  const Tokens statement = lead_of(tokens, first);
  if (says_constexpr(statement) || has_any(statement, {"static"}) ||
      !macros.definitions_of(tokens[first].text).empty())
    return std::nullopt;
  std::optional<std::size_t> block;
  for (const std::size_t at : open | std::views::reverse) {
    if (at == 0) return std::nullopt;
    if (tokens[at] != "{") {
      if (!block && tokens[at] == "(" && may_only_look(tokens[at - 1], macros)) return std::nullopt;
      continue;
    }
    const Tokens lead = lead_of(tokens, at);
    if (says_constexpr(lead)) return std::nullopt;
    if (block) continue;
    if (has_any(lead, {"class", "struct", "union", "namespace", "extern"}) && !has_any(lead, {")"}))
      return std::nullopt;
    // Other braces hold the elements of an initialiser.
    if (is_one_of(tokens[at - 1].text, {")", "]", "const", "mutable", "noexcept"}) ||
        has_any(tokens.subspan(at, closing_bracket(tokens, at) - at), {";"}))
      block = at;
  }
  return block;
}

/// `a.f().g(k)` becomes `(hold(slot, a.f()), held(slot, true ? nullptr :
/// category_of(a.f())).g(k))`. That is still one expression, so each temporary lives as long as it
/// did. In a template, a `decltype` could make the result dependent, so that `.data_ptr<float>()`
/// would need `template`.
void rewrite_chain(Tokens tokens, std::size_t first, const Chain& chain, const std::string& slot,
                   Edits& edits) {
  const auto is_pointee = [&](std::size_t link) { return link == 0 && chain.holds_a_pointee; };
  const auto opening = [&](std::size_t link) { return is_pointee(link) ? "*(" : "("; };
  const auto hold = [&](std::size_t link) {
    return link < chain.links.size() ? concat("::__cubinet::hold(", slot, ", ", opening(link)) : "";
  };
  edits.insert_before(tokens[first], "(" + hold(0));
  for (std::size_t link = 0; link < chain.links.size(); ++link) {
    const std::size_t dot = chain.links[link];
    edits.replace(tokens[dot], tokens[dot],
                  concat(")), ", hold(link + 1), "::__cubinet::held(", slot,
                         ", true ? nullptr : ::__cubinet::category_of(", opening(link),
                         spell(tokens.subspan(first, dot - first)), ")))",
                         is_pointee(link) ? "." : tokens[dot].text));
  }
  edits.replace(tokens[chain.last_bracket], tokens[chain.last_bracket], "))");
}

}  // namespace

std::string sequence_calls(const std::string& text, const MacroIndex& macros, std::size_t file,
                           const std::set<std::string>& spared) {
  const auto tokens = tokenize(text);
  const ChainReader reader(tokens);
  Edits edits(text);
  std::map<std::size_t, std::string> declarations;
  std::vector<std::size_t> open;
  for (std::size_t i = 0, chains = 0; i < tokens.size(); ++i) {
    if (tokens[i].directive != 0) continue;
    const auto chain = reader.read(i);
    if (chain && reader.assigns_a_call(chain->end) && block_of(tokens, i, open, macros)) {
      // NVRTC takes care if the left side may have effects.
      edits.insert_before(tokens[i], "(void(), ");
      edits.insert_before(tokens[chain->end], ")");
    }
    if (chain && !chain->links.empty()) {
      const std::string slot = concat(chain_prefix, file, '_', tokens[i].line, '_', chains++);
      const auto block = block_of(tokens, i, open, macros);
      if (block && !spared.contains(slot) && !spared.contains(std::string(chain_prefix))) {
        rewrite_chain(tokens, i, *chain, slot, edits);
        // The second statement is an error if these braces are a class's after all.
        declarations[*block] += concat("void* ", slot, "; (void)&", slot, ';');
      }
    }
    if (is_one_of(tokens[i].text, {"(", "[", "{"})) open.push_back(i);
    if (is_one_of(tokens[i].text, {")", "]", "}"}) && !open.empty()) open.pop_back();
  }
  for (const auto& [block, declared] : declarations)
    edits.replace(tokens[block], tokens[block], "{" + declared);
  return edits.apply();
}

std::string warning_of_spared(std::string_view chain, const SourceTree& tree) {
  const auto numbers = split(chain.substr(chain_prefix.size()), '_');
  const auto file = numbers.size() == 3 ? leading_number<std::size_t>(numbers[0]) : std::nullopt;
  return concat(
      file && *file < tree.files().size() ? concat(tree.files()[*file].full_name(), ':', numbers[1])
                                          : tree.files()[0].full_name(),
      ": in a chain such as a.f().g(h(), k()), the arguments may run before a.f(), since cubinet "
      "could not put it in order. If that matters, give the object a statement of its own.");
}

}  // namespace cubinet::detail

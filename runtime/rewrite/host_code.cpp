#include "runtime/rewrite/host_code.hpp"

#include <unordered_map>

#include "runtime/base/text.hpp"
#include "runtime/source/macro_index.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

struct Declaration {
  std::size_t file;
  Tokens tokens;
  Tokens body{};  ///< of a function: from its initialisers, or else its brace
  std::vector<Declaration> members{};

  [[nodiscard]] Tokens head() const { return tokens.first(tokens.size() - body.size()); }
  [[nodiscard]] bool spans(FileLine place) const {
    return place.file == file && has(tokens, place);
  }
  static bool has(Tokens part, FileLine place) {
    return !part.empty() && part.front().line <= place.line && place.line <= part.back().line;
  }
};

Tokens without_template_heads(Tokens tokens) {
  while (tokens.size() > 1 && tokens[0] == "template" && tokens[1] == "<") {
    std::size_t at = 1;
    for (int depth = 0; at < tokens.size(); ++at) {
      if (tokens[at] == "(") at = std::min(closing_bracket(tokens, at), tokens.size() - 1);
      depth += int(tokens[at] == "<") - int(tokens[at] == ">");
      if (depth == 0) break;
    }
    tokens = tokens.subspan(std::min(at + 1, tokens.size()));
  }
  return tokens;
}

enum class Brace : std::uint8_t { scope, class_body, function_body, initialiser };

/// What the brace after `head` opens. For a function, also where in `head` its body starts.
std::pair<Brace, std::size_t> classify_brace(Tokens head) {
  if (has_any(head, {"namespace"}) || (head.size() == 2 && head[0] == "extern"))
    return {Brace::scope, 0};
  const Tokens rest = without_template_heads(head);
  const auto find = [&](std::initializer_list<std::string_view> stops, std::size_t from = 0) {
    return find_outside_groups(rest, from, stops);
  };
  if (find({"="}) < find({"operator"})) return {Brace::initialiser, 0};
  const std::size_t key = find({"struct", "class", "union", "enum"});
  if (key < rest.size() && !is_one_of(rest.back().text, {")", "const", "noexcept"}))
    return {Brace::class_body, 0};
  const std::size_t parameters = find({"("});
  if (parameters == rest.size()) return {Brace::initialiser, 0};
  const std::size_t start = find({":", "try"}, parameters);
  if (start < rest.size() && rest[start] == ":" && !is_one_of(rest.back().text, {")", "}", "."}))
    return {Brace::initialiser, 0};
  return {Brace::function_body, head.size() - rest.size() + start};
}

/// `code` has no directive. It stops at brackets that the branches of an `#if` leave unpaired.
// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
void split_declarations(std::size_t file, Tokens code, std::vector<Declaration>& found,
                        int depth = 16) {
  std::vector<Declaration> members;
  for (std::size_t first = 0, at = 0; at < code.size() && depth > 0; ++at) {
    const auto end_here = [&](std::size_t body) {
      found.push_back({file, code.subspan(first, at + 1 - first), code.subspan(body, at + 1 - body),
                       std::exchange(members, {})});
      first = at + 1;
    };
    if (code[at] == "(" || code[at] == "[") {
      at = closing_bracket(code, at);
    } else if (code[at] == ";") {
      end_here(at + 1);
    } else if (code[at] == "}" || (code[at] == ":" && at == first + 1)) {
      first = at + 1;
    } else if (code[at] == "{") {
      const auto [brace, body] = classify_brace(code.subspan(first, at - first));
      if (brace == Brace::scope) {
        first = at + 1;
        continue;
      }
      const std::size_t open = std::exchange(at, closing_bracket(code, at));
      if (at == code.size()) return;
      if (brace == Brace::class_body)
        split_declarations(file, code.subspan(open + 1, at - open - 1), members, depth - 1);
      if (brace == Brace::function_body) end_here(first + body);
    }
  }
}

class HostCode {
 public:
  HostCode(const SourceTree& tree, std::string_view needed) : tree_(tree), macros_(tree, needed) {
    marks_ =
        macros_.with_those_that_reach({"__global__", "__device__", "__constant__", "__shared__",
                                       "__managed__", "C10_HOST_DEVICE", "C10_DEVICE"});
    for (const SourceFile& file : tree.files()) {
      auto& code = code_.emplace_back(tokenize(file.text));
      std::erase_if(code, [](const Token& token) { return token.directive != 0; });
      split_declarations(code_.size() - 1, code, declarations_);
    }
    follow_names(needed);
  }

  void leave_out_at(FileLine place) {
    for (const Declaration& each : declarations_) {
      if (!each.spans(place)) continue;
      const bool is_reached = reached_.contains(&each);
      if (leave_out_of_a_body(each, place, is_reached)) continue;
      // Device code would miss any other, where it might silently take another instance.
      if (!is_for_the_device(each) && !(is_reached && has_any(each.head(), {"template"})))
        blank(each.file, each.tokens, ' ');
    }
  }

  void leave_out_all() {
    for (const Declaration& each : declarations_) {
      if (!reached_.contains(&each)) blank(each.file, each.tokens, ' ');
    }
  }

  LeftOut result;

 private:
  [[nodiscard]] bool is_marked(Tokens tokens) const {
    return std::ranges::any_of(tokens,
                               [&](const Token& each) { return marks_.contains(each.text); });
  }

  /// A launcher's body may have a lambda for the device.
  [[nodiscard]] bool is_for_the_device(const Declaration& declaration) const {
    return is_marked(declaration.head());
  }

  /// More than it declares, if in doubt.
  [[nodiscard]] std::set<std::string_view> names_in(const Declaration& declaration) const {
    const Tokens head = without_template_heads(declaration.head());
    if (has_any(head, {"enum"})) return macros_.words_reached_from(head);
    std::set<std::string_view> names;
    for (std::size_t at = 0; at + 1 < head.size(); at = group_end(head, at) + 1) {
      const Token& next = head[at + 1];
      const std::size_t end = std::min(group_end(head, at + 1), head.size() - 1);
      const Tokens with_its_group = head.subspan(at, end + 1 - at);
      if (!macros_.definitions_of(head[at].text).empty())
        names.merge(macros_.words_reached_from(with_its_group));
      if (next == "(" && head[std::min(at + 2, end)] == "*") {
        names.merge(macros_.words_reached_from(with_its_group.subspan(1)));
        continue;
      }
      const Token& follower = next == "<" && end + 1 < head.size() ? head[end + 1] : next;
      if (head[at].kind == Token::Kind::word &&
          is_one_of(follower.text, {"(", "{", "[", "=", ";", ",", ":", "final"}))
        names.insert(head[at].text);
    }
    return names;
  }

  void follow_names(std::string_view needed) {
    std::unordered_map<std::string_view, std::vector<const Declaration*>> by_name;
    std::vector<const Declaration*> pending;
    for (const Declaration& each : declarations_) {
      for (const std::string_view name : names_in(each)) by_name[name].push_back(&each);
      const bool is_a_directive =
          has_any(each.head(), {"using"}) && has_any(each.head(), {"namespace"});
      if (is_for_the_device(each) || is_a_directive ||
          (each.members.empty() && has_any(each.head(), {"operator"})))
        pending.push_back(&each);
    }
    const auto follow = [&](Tokens tokens) {
      for (const std::string_view word : macros_.words_reached_from(tokens)) {
        if (const auto named = by_name.extract(word))
          pending.insert(pending.end(), named.mapped().begin(), named.mapped().end());
      }
    };
    follow(tokenize(needed));
    while (!pending.empty()) {
      const Declaration* next = pending.back();
      pending.pop_back();
      if (reached_.insert(next).second) follow(next->tokens);
    }
  }

  /// If a kernel may call the function, all of its body goes, so that the call fails to link.
  /// Otherwise its other statements stay, since a launch there may instantiate a kernel.
  // NOLINTNEXTLINE(misc-no-recursion)
  bool leave_out_of_a_body(const Declaration& declaration, FileLine place, bool is_reached) {
    for (const Declaration& member : declaration.members) {
      if (member.spans(place) && leave_out_of_a_body(member, place, is_reached)) return true;
    }
    const Tokens body = declaration.body;
    if (!Declaration::has(body, place) || is_for_the_device(declaration)) return false;
    const bool is_in_the_head = declaration.head().back().line == place.line;
    if (is_reached || is_in_the_head || !leave_out_statements(place, body))
      blank(place.file, body, ';');
    return true;
  }

  /// Returns whether there was any on that line.
  bool leave_out_statements(FileLine place, Tokens body) {
    bool found = false;
    for (std::size_t at = find_outside_groups(body, 0, {"{"}); at + 2 < body.size(); ++at) {
      if (is_one_of(body[at].text, {"{", "}", ";", "else", "do", "try", "default", ":"})) continue;
      if (body[at] == "case") {
        at = find_outside_groups(body, at, {":"});
        continue;
      }
      const bool is_control = is_one_of(body[at].text, {"if", "for", "while", "switch", "catch"});
      const std::size_t open = std::min(find_outside_groups(body, at, {"("}), body.size() - 1);
      const std::size_t first = is_control ? open + 1 : at;
      const std::size_t end =
          is_control ? closing_bracket(body, open) : find_outside_groups(body, at, {";", "}"});
      if (end >= body.size()) break;
      const Tokens part = body.subspan(first, end - first);
      const bool is_a_loop = body[at] == "for";
      if (Declaration::has(part, place) && part.size() > (is_control ? 2 : 0) &&
          body[at] != "catch") {
        blank(place.file, part, !is_control ? ' ' : is_a_loop ? ';' : '0');
        if (is_a_loop) blank(place.file, part.last(1), ';');
        found = true;
      }
      at = end;
    }
    return found;
  }

  void blank(std::size_t file, Tokens tokens, char first) {
    const std::string_view original = tree_.files()[file].text;
    std::string& text = result.texts.try_emplace(file, original).first->second;
    const auto place = [&](const Token& token) {
      return &text[token.text.data() - original.data()];
    };
    for (const Token& token : tokens)
      std::ranges::transform(token.text, place(token), [](char c) { return c == '\n' ? c : ' '; });
    *place(tokens[0]) = first;
    for (const std::string_view word : macros_.words_reached_from(tokens))
      result.words.emplace(word);
  }

  const SourceTree& tree_;
  MacroIndex macros_;
  std::set<std::string_view> marks_;
  std::deque<std::vector<Token>> code_;
  std::vector<Declaration> declarations_;
  std::set<const Declaration*> reached_;
};

}  // namespace

LeftOut leave_out_host_code(const SourceTree& tree, std::string_view needed,
                            const std::vector<FileLine>& lines) {
  HostCode code(tree, needed);
  for (const FileLine place : lines) code.leave_out_at(place);
  return std::move(code.result);
}

LeftOut leave_out_all_host_code(const SourceTree& tree, std::string_view needed) {
  HostCode code(tree, needed);
  code.leave_out_all();
  return std::move(code.result);
}

}  // namespace cubinet::detail

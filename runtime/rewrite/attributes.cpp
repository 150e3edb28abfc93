#include "runtime/rewrite/attributes.hpp"

#include "runtime/base/text.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

bool is_attribute_keyword(const Token& token) {
  return is_one_of(token.text, {"__attribute__", "__attribute"});
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
std::size_t end_of_attribute(Tokens tokens, std::size_t at, const MacroIndex& macros, int depth) {
  if (at >= tokens.size() || tokens[at].kind != Token::Kind::word || depth == 0) return at;
  const bool is_called = at + 1 < tokens.size() && tokens[at + 1] == "(";
  const auto call_end = [&] {
    const std::size_t close = is_called ? closing_bracket(tokens, at + 1) : tokens.size();
    return close < tokens.size() ? close + 1 : at;
  };
  if (is_attribute_keyword(tokens[at]) ||
      is_one_of(tokens[at].text, {"__align__", "__builtin_align__"}))
    return call_end();
  for (const auto& [is_function, parameters, body] : macros.definitions_of(tokens[at].text)) {
    std::size_t end = 0;
    while (const std::size_t length = end_of_attribute(body, end, macros, depth - 1) - end)
      end += length;
    if (end != 0 && end == body.size()) return is_function ? call_end() : at + 1;
  }
  return at;
}

/// `name` or `name(arguments)`, in a list of attributes.
struct Attribute {
  Tokens tokens;
  std::string_view name;
  Tokens arguments;
};

std::vector<Attribute> read_attributes(Tokens list) {
  std::vector<Attribute> found;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const std::size_t start = at;
    if (at + 2 < list.size() && list[at + 1] == "::") at += 2;
    if (list[at].kind != Token::Kind::word) continue;
    const std::string_view name = plain_attribute_name(list[at].text);
    Tokens arguments;
    if (at + 1 < list.size() && list[at + 1] == "(") {
      const std::size_t close = closing_bracket(list, at + 1);
      if (close == list.size()) break;
      arguments = list.subspan(at + 2, close - at - 2);
      at = close;
    }
    found.push_back({list.subspan(start, at + 1 - start), name, arguments});
  }
  return found;
}

class AttributeRewriter {
 public:
  AttributeRewriter(Tokens tokens, const MacroIndex& macros, Edits& edits)
      : tokens_(tokens), macros_(macros), edits_(edits) {}

  void run() {
    for (std::size_t at = 0; at + 2 < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      if (token == "[" && tokens_[at + 1] == "[") {
        standard_list(at);
      } else if (token.kind != Token::Kind::word || (at > 0 && tokens_[at - 1] == "define")) {
        continue;
      } else if (is_one_of(token.text, {"struct", "class", "union", "enum"})) {
        class_definition(at);
      } else if (const std::size_t end = attribute_end(tokens_, at, macros_); end != at) {
        gnu_list(at, end);
      }
    }
  }

 private:
  [[nodiscard]] Tokens span(std::size_t first, std::size_t end) const {
    return tokens_.subspan(first, end - first);
  }
  [[nodiscard]] bool goes_on(std::size_t from, std::size_t at) const {
    return at < tokens_.size() && tokens_[at].directive == tokens_[from].directive;
  }

  /// The `{` of the class or enumeration whose keyword is at `key`.
  [[nodiscard]] std::optional<std::size_t> body_of(std::size_t key) const {
    int angles = 0;
    bool in_bases = false;
    for (std::size_t at = key + 1; goes_on(key, at) && angles >= 0; ++at) {
      const Token& token = tokens_[at];
      if (token == "{") return at;
      if (const std::size_t end = attribute_end(tokens_, at, macros_); end != at) {
        at = end - 1;
      } else if (token == "[" ||
                 (token == "(" && (in_bases || angles > 0 || tokens_[at - 1] == "alignas"))) {
        at = closing_bracket(tokens_, at);
      } else if (is_one_of(token.text, {";", "(", ")", "}", "=", "class", "struct"})) {
        break;
      }
      angles += static_cast<int>(token == "<") - static_cast<int>(token == ">");
      in_bases |= token == ":";
    }
    return std::nullopt;
  }

  /// NVRTC gives a type only the attributes that follow its keyword, and not those that follow its
  /// closing brace.
  void class_definition(std::size_t key) {
    const auto open = body_of(key);
    if (!open) return;
    const std::size_t first = closing_bracket(tokens_, *open) + 1;
    std::size_t end = first;
    while (goes_on(key, end) && attribute_end(tokens_, end, macros_) != end)
      end = attribute_end(tokens_, end, macros_);
    if (end != first) {
      edits_.insert_before(tokens_[key + 1], concat(' ', spell(span(first, end)), ' '));
      edits_.replace(tokens_[first], tokens_[end - 1], "");
    }
  }

  /// NVRTC knows nothing in the namespace `gnu`.
  void standard_list(std::size_t open) {
    const std::size_t close = closing_bracket(tokens_, open + 1);
    if (!goes_on(open, close + 1) || tokens_[close + 1] != "]") return;
    const Tokens list = span(open + 2, close);
    std::string moved;
    for (const Attribute& each : read_attributes(list)) {
      if (!is_one_of(each.tokens[0].text, {"gnu", "__gnu__"}) || each.tokens.size() < 3) continue;
      if (!is_one_of(each.name, {"packed", "aligned", "mode"})) continue;
      moved += concat(" __attribute__((", spell(each.tokens.subspan(2)), "))");
      edits_.replace(each.tokens.front(), each.tokens.back(), "");
    }
    if (!moved.empty()) edits_.replace(tokens_[close + 1], tokens_[close + 1], ']' + moved + ' ');
  }

  void gnu_list(std::size_t at, std::size_t end) {
    const auto& definitions = macros_.definitions_of(tokens_[at].text);
    const bool is_plain_macro = end == at + 1;
    if (is_plain_macro && definitions.size() != 1) return;
    const Tokens written = is_plain_macro ? definitions[0].body : span(at, end);
    const auto attributes = read_attributes(written.subspan(1));
    if (attributes.empty()) return;
    if (const Attribute& first = attributes[0]; !first.arguments.empty()) {
      const bool is_alone =
          attributes.size() == 1 || (attributes.size() == 2 && attributes[1].name == "may_alias");
      if (is_alone && first.name == "cleanup") cleanup(at, end, spell(first.arguments));
      if (is_alone && first.name == "vector_size") vector_type(at, end, spell(first.arguments));
      if (attributes.size() == 1 && first.name == "mode") lead_with(at, end);
    }
    if (is_plain_macro) return;
    for (const Attribute& each : attributes) {
      if (is_one_of(each.name, {"constructor", "destructor"}))
        edits_.replace(each.tokens.front(), each.tokens.back(), "unused");
    }
  }

  /// The tokens of a simple declaration, but for one attribute.
  struct Declaration {
    std::size_t start;
    std::vector<Token> head;  ///< before any initialiser or bound
    std::size_t semicolon;
    bool has_initialiser;
  };

  /// Nothing, unless the statement around the attribute declares one name.
  [[nodiscard]] std::optional<Declaration> declaration_around(std::size_t at,
                                                              std::size_t end) const {
    Declaration found{at, {}, 0, false};
    while (found.start > 0 && goes_on(at, found.start - 1) &&
           !is_one_of(tokens_[found.start - 1].text, {";", "{", "}", ":"})) {
      --found.start;
    }
    if (tokens_[found.start] == "#") return std::nullopt;
    for (std::size_t i = found.start; goes_on(at, i); ++i) {
      const Token& token = tokens_[i];
      if (i >= at && i < end) continue;
      if (token == ";") {
        found.semicolon = i;
        const bool is_named = found.head.size() > 1 && found.head.back().kind == Token::Kind::word;
        return is_named && i >= end ? std::optional(found) : std::nullopt;
      }
      if (is_one_of(token.text, {",", ")", "}", "for", "if", "while", "switch"})) break;
      const bool opens = is_one_of(token.text, {"(", "[", "{"});
      found.has_initialiser |= opens || (token == "=" && tokens_[found.start] != "using");
      if (opens) i = closing_bracket(tokens_, i);
      if (!found.has_initialiser) found.head.push_back(token);
    }
    return std::nullopt;
  }

  void cleanup(std::size_t at, std::size_t end, const std::string& function) {
    const auto declaration = declaration_around(at, end);
    if (!declaration || has_any(declaration->head, {"static", "extern", "typedef"})) return;
    const std::string_view name = declaration->head.back().text;
    edits_.replace(tokens_[at], tokens_[end - 1], "");
    edits_.insert_before(tokens_[declaration->semicolon],
                         concat("; ::__cubinet::gnu::Cleanup __CUBINET_JOIN(__cubinet_cleanup_, ",
                                name, ")([&] { ", function, "(&", name, "); })"));
  }

  /// NVRTC passes over a `mode` that follows a variable's name.
  void lead_with(std::size_t at, std::size_t end) {
    const auto declaration = declaration_around(at, end);
    if (!declaration || has_any(declaration->head, {"typedef", "using", "*", "&"}) ||
        at == declaration->start || !is_one_of(tokens_[end].text, {";", "=", "{"}))
      return;
    edits_.insert_before(tokens_[declaration->start], spell(span(at, end)) + ' ');
    edits_.replace(tokens_[at], tokens_[end - 1], "");
  }

  void vector_type(std::size_t at, std::size_t end, const std::string& bytes) {
    const auto declaration = declaration_around(at, end);
    if (!declaration || declaration->has_initialiser) return;
    const Tokens head = declaration->head;
    const bool is_alias = head[0] == "using" && head.size() > 3 && head[2] == "=";
    if ((!is_alias && head[0] != "typedef") || head.size() < 3 || has_any(head, {"*", "&"})) return;
    const Tokens element = is_alias ? head.subspan(3) : head.subspan(1, head.size() - 2);
    edits_.replace(tokens_[declaration->start], tokens_[declaration->semicolon - 1],
                   concat("using ", (is_alias ? head[1] : head.back()).text,
                          " = ::__cubinet::gnu::Vector<", spell(element), ", (", bytes, ")>"));
  }

  Tokens tokens_;
  const MacroIndex& macros_;
  Edits& edits_;
};

}  // namespace

void rewrite_attributes(Tokens tokens, const MacroIndex& macros, Edits& edits) {
  AttributeRewriter(tokens, macros, edits).run();
}

std::size_t attribute_end(Tokens tokens, std::size_t at, const MacroIndex& macros) {
  constexpr int most_nested = 6;
  return end_of_attribute(tokens, at, macros, most_nested);
}

std::string_view plain_attribute_name(std::string_view name) {
  name = name.substr(name.rfind(':') + 1);
  const bool is_wrapped = name.size() > 4 && name.starts_with("__") && name.ends_with("__");
  return is_wrapped ? name.substr(2, name.size() - 4) : name;
}

}  // namespace cubinet::detail

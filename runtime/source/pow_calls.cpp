#include "runtime/source/pow_calls.hpp"

#include <algorithm>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// Whether a declared or a qualified name may follow.
bool may_end_a_type(const Token& token) {
  return token.kind == Token::Kind::word ? token != "return" : is_one_of(token.text, {">", "&"});
}

bool may_declare_pow(const SourceFile& file) {
  if (!contains(file.text, "pow")) return false;
  const auto tokens = tokenize(file.text);
  return std::ranges::adjacent_find(tokens, [](const Token& before, const Token& name) {
           return name == "pow" && may_end_a_type(before);
         }) != tokens.end();
}

}  // namespace

void redirect_pow_calls(const SourceTree& tree, Tokens tokens, Edits& edits) {
  std::vector<const Token*> calls;
  for (std::size_t i = 2; i + 1 < tokens.size(); ++i) {
    if (tokens[i] != "pow" || tokens[i + 1] != "(") continue;
    const bool is_qualified = tokens[i - 1] == "::" && may_end_a_type(tokens[i - 2]);
    if (!is_qualified && !is_one_of(tokens[i - 1].text, {".", "->", "#"}))
      calls.push_back(&tokens[i]);
  }
  if (calls.empty() || std::ranges::any_of(tree.files(), may_declare_pow)) return;
  for (const Token* call : calls) edits.replace(*call, *call, "__cubinet_pow");
}

}  // namespace cubinet::detail

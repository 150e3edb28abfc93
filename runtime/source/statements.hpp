// The extent of a variable's declaration or of a launch, from the tokens alone. The compiler has
// said that one is there. Every member is the index of a token.
#pragma once

#include <optional>
#include <string>

#include "runtime/source/tokens.hpp"

namespace cubinet::detail {

/// One variable of a statement that may declare several.
struct VariableDeclaration {
  std::size_t start;           ///< of the statement
  std::size_t specifiers_end;  ///< where its first declarator starts
  std::size_t declarator;      ///< where this variable's starts
  std::size_t qualified_name;
  std::size_t name;
  std::size_t initialiser;  ///< its `=`, `(` or `{`, or else `end`
  std::size_t end;          ///< its `,` or `;`

  [[nodiscard]] Tokens specifiers(Tokens tokens) const {
    return tokens.subspan(start, specifiers_end - start);
  }
};

/// Nothing, if the word at `name` is not being declared.
std::optional<VariableDeclaration> read_variable_declaration(Tokens tokens, std::size_t name);

struct LaunchExpression {
  std::size_t kernel;
  std::size_t open;   ///< the first of `<<<`
  std::size_t close;  ///< the first of `>>>`
};

/// Nothing, if no `<<<` starts at `open`.
std::optional<LaunchExpression> read_launch(Tokens tokens, std::size_t open);

/// Where the `)`, `]`, `}` or `>` at `close` was opened, or else 0.
std::size_t opening_bracket(Tokens tokens, std::size_t close);

/// The last token of the bracketed group or the template arguments that start at `at`, or `at`.
std::size_t group_end(Tokens tokens, std::size_t at);

/// The first of `stops` from `at` on that is in no brackets, or else `tokens.size()`.
std::size_t find_outside_groups(Tokens tokens, std::size_t at,
                                std::initializer_list<std::string_view> stops);

/// The tokens on one line, spaced as they were.
std::string spell(Tokens tokens);

bool has_any(Tokens tokens, std::initializer_list<std::string_view> words);

}  // namespace cubinet::detail

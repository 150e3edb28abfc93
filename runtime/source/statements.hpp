// Brackets and lists, from the tokens alone. Each number is the index of a token.
#pragma once

#include <string>

#include "runtime/source/tokens.hpp"

namespace cubinet::detail {

/// The last token of the bracketed group or the template arguments that start at `at`, or `at`.
std::size_t group_end(Tokens tokens, std::size_t at);

/// The first of `stops` from `at` on that is in no brackets, or else `tokens.size()`.
std::size_t find_outside_groups(Tokens tokens, std::size_t at,
                                std::initializer_list<std::string_view> stops);

/// The tokens on one line, spaced as they were.
std::string spell(Tokens tokens);

bool has_any(Tokens tokens, std::initializer_list<std::string_view> words);

}  // namespace cubinet::detail

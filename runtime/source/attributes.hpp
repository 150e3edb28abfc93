// Rewrites of the attributes that g++ honours and NVRTC, as they are written, does not.
// compile/annotations.cpp has the table of all attributes, and judges those that remain.
#pragma once

#include "runtime/source/edits.hpp"
#include "runtime/source/macro_index.hpp"

namespace cubinet::detail {

/// NVRTC accepts a few attributes of host functions and drops them. Under this prefix it does not
/// know them, so its log says where one is in force.
inline constexpr std::string_view reported_prefix = "__cubinet_reported_";

struct AttributeRules {
  bool for_host = false;
  bool short_enums = false;
};

/// What it writes may need stand_ins/gnu.h.
void rewrite_attributes(Tokens tokens, const MacroIndex& macros, AttributeRules rules,
                        Edits& edits);

/// One past the attribute at `at`, which may be a macro that stands for attributes alone. It is
/// `at` if there is none.
std::size_t attribute_end(Tokens tokens, std::size_t at, const MacroIndex& macros);

/// `packed` for `gnu::__packed__`.
std::string_view plain_attribute_name(std::string_view name);

}  // namespace cubinet::detail

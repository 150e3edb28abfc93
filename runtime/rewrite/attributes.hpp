// Rewrites of the attributes that g++ honours and NVRTC, as they are written, does not.
// compile/annotations.cpp has the table of all attributes, and judges those that remain.
#pragma once

#include "runtime/rewrite/edits.hpp"
#include "runtime/source/macro_index.hpp"

namespace cubinet::detail {

/// What it writes may need stand_ins/gnu.h.
void rewrite_attributes(Tokens tokens, const MacroIndex& macros, Edits& edits);

/// One past the attribute at `at`, which may be a macro that stands for attributes alone. It is
/// `at` if there is none.
std::size_t attribute_end(Tokens tokens, std::size_t at, const MacroIndex& macros);

/// `packed` for `gnu::__packed__`.
std::string_view plain_attribute_name(std::string_view name);

}  // namespace cubinet::detail

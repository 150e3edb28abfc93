// Turns the PTX of a file's host code into a module.
#pragma once

#include "runtime/ir/module.hpp"
#include "runtime/ir/ptx_outline.hpp"

namespace cubinet::detail::ir {

/// Every function whose name starts with this is an entry point.
inline constexpr std::string_view entry_prefix = "cubinet_entry_";

/// Keeps positions only in the files that `outline` lists. What cannot be run becomes a `Refusal`.
Module lower(const ptx::Outline& outline);

}  // namespace cubinet::detail::ir

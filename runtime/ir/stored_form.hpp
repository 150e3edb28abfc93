// A module as bytes (docs/cache.md).
#pragma once

#include "runtime/ir/module.hpp"

namespace cubinet::detail::ir {

std::string encode(const Module& module);

/// Verifies what it reads. Throws `Error` if the bytes are of a later version, or flawed.
Module decode(std::string_view bytes);

}  // namespace cubinet::detail::ir

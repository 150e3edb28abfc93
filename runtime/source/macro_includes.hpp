#pragma once

#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// What a compile may ask for at each `#include NAME(x)`, by each `#define NAME(x) <lib/x>`, which
/// saves the run that would fail there. None leads to a file of the user's, so a wrong one is idle.
Fields likely_requests(const SourceTree& tree);

}  // namespace cubinet::detail

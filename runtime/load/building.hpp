// Builds what a plan lacks, side by side.
#pragma once

#include "runtime/load/plan.hpp"

namespace cubinet::detail {

/// Only where compiling is forbidden does it leave any of `products` missing. Throws one error for
/// all the files that do not compile.
void build_misses(const LoadContext& context, const Plan& plan, Products& products);

}  // namespace cubinet::detail

// Reads the bundles of earlier releases (docs/cache.md). Nothing else knows their forms.
#pragma once

#include "runtime/load/plan.hpp"

namespace cubinet::detail::legacy {

/// A `FindOlder`.
std::variant<std::monostate, Miss, Products> find_in_older_bundles(const LoadContext& context,
                                                                   const Plan& plan);

}  // namespace cubinet::detail::legacy

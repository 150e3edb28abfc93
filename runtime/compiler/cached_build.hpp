// Finds a compile's result in the bundles, the store or the remote, or else makes it.
#pragma once

#include "runtime/compiler/compilation.hpp"

namespace cubinet::detail {

using Sections = std::map<std::string, std::string>;

struct Built {
  Sections sections;
  bool from_cache = false;
  std::string builder;
};

/// Calls `compile` only if no cache has the result, and then stores what it returns. `request` is
/// the kind of pass, and whatever else besides the unit decides that result.
Built build_cached(const BuildContext& context, const Unit& unit, const Fields& request,
                   const std::function<Sections(Compilation&)>& compile);

}  // namespace cubinet::detail

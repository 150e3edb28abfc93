// Finds a compile's result in the bundles, the store or the remote, or else makes it.
#pragma once

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

using Sections = std::map<std::string, std::string>;

/// A load from the store leaves the sections whose names start with this unread.
inline constexpr std::string_view part_prefix = "part ";

struct Built {
  Sections sections;
  DeferredSections deferred;  ///< these are empty in `sections`
  bool from_cache = false;
  EntryId id;
};

/// Calls `compile` only if no cache has the result, and then stores what it returns. `request` is
/// the kind of pass, and whatever else besides the unit decides that result.
Built build_cached(const BuildContext& context, const Unit& unit, const Fields& request,
                   const std::function<Sections(Compilation&)>& compile);

}  // namespace cubinet::detail

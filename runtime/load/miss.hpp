// Says why a load missed, by comparing it with the nearest entry that there is.
#pragma once

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

/// An entry's section `inputs`.
std::string describe_inputs(const SourceTree& tree, const Flags& flags, const Fields& request);

std::string explain_miss(const BuildContext& context, const Unit& unit, const Fields& request,
                         const EntryId& id);

}  // namespace cubinet::detail

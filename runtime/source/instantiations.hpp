// A file may instantiate every variant of its launchers explicitly, for other files to call. A pass
// over one kernel is much quicker without them, and instantiates what that uses anyway.
#pragma once

#include "runtime/source/macro_index.hpp"

namespace cubinet::detail {

/// Each without its `;`, and those that are `extern` too. One that is not plain is left out.
std::vector<Tokens> find_explicit_instantiations(Tokens tokens, const MacroIndex& macros);

}  // namespace cubinet::detail

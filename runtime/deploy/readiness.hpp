// Whether a bundle can serve, before a server depends on it.
#pragma once

#include "runtime/deploy/manifest.hpp"

namespace cubinet::detail {

/// As far as can be told with no manifest. Throws `Error` if it can serve no load in `context`, or
/// none of its extensions.
void check_fit(const LoadContext& context, const Bundle& bundle);

/// The same context, which may not compile and has only that bundle. Throws `BundleError`.
LoadContext served_only_by(LoadContext context, const Path& bundle);

}  // namespace cubinet::detail

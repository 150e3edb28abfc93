// Whether an extension is compiled against the stand-ins or against torch's own headers.
#pragma once

#include "runtime/load/plan.hpp"

namespace cubinet::detail {

struct Obtained {
  Plan plan;
  Products products;
};

/// Tries the stand-ins first, unless a setting or the cache says otherwise. If neither kind serves,
/// the error has what both refuse.
Obtained obtain_extension(const LoadContext& context, const ExtensionRequest& request,
                          Plan::Deferring deferring, const std::shared_ptr<FileShelf>& shelf);

}  // namespace cubinet::detail

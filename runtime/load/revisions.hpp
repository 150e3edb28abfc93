// Tells a reload of an extension from the load of another one that has its name.
#pragma once

#include <memory>
#include <vector>

#include "runtime/load/plan.hpp"

namespace cubinet::detail {

struct ReadSources {
  std::vector<Plan::File> files;
  std::shared_ptr<FileShelf> shelf;
};

/// Whether `later` is meant to take the place of `earlier`. It is if the files were edited and no
/// macro has another value, or if only flags other than macros differ.
bool is_revision(const ReadSources& later, const ReadSources& earlier);

}  // namespace cubinet::detail

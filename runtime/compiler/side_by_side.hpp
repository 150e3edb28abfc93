#pragma once

#include <functional>
#include <vector>

#include "runtime/compiler/compilation.hpp"

namespace cubinet::detail {

using BuildTask = std::function<void(const BuildContext&)>;

/// Runs the tasks on as many threads as there are cores. `context`'s `poll` and `warn` are called
/// on this thread alone. If tasks fail, the error of the earliest is thrown and the rest are
/// stopped.
void run_side_by_side(const BuildContext& context, const std::vector<BuildTask>& tasks);

}  // namespace cubinet::detail

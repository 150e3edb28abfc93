#pragma once

#include <functional>
#include <vector>

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

struct BuildTask : std::function<void(const BuildContext&)> {
  using std::function<void(const BuildContext&)>::function;

  bool is_slow = false;  ///< it may take minutes, so a load that has failed does not wait for it
};

/// Runs the tasks on as many threads as may compile. `context`'s `poll` and `warn` are called on
/// this thread alone. After a task reports blockers the others go on, the slow ones for a few
/// seconds, and one error lists all their blockers. Any other exception stops them at once.
void run_side_by_side(const BuildContext& context, const std::vector<BuildTask>& tasks);

}  // namespace cubinet::detail

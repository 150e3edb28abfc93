#pragma once

#include <functional>
#include <vector>

#include "runtime/load/load_context.hpp"

namespace cubinet::detail {

struct Task {
  std::function<void(const LoadContext&)> run;
  bool is_slow = false;  ///< it may take minutes, so a load that has failed does not wait for it
  std::size_t rank = 0;  ///< blockers are listed by this, and then by the order of the tasks
};

/// Starts the tasks in order, on as many threads as may compile. `context`'s `poll` and `warn` are
/// called on this thread alone. After a task reports blockers the others go on, the slow ones for a
/// few seconds, and one error lists all their blockers. Any other exception stops them at once.
void run_side_by_side(const LoadContext& context, const std::vector<Task>& tasks);

}  // namespace cubinet::detail

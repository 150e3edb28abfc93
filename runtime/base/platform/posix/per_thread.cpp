#include "runtime/base/platform/per_thread.hpp"

#include <vector>

namespace cubinet::detail {

void keep_until_thread_ends(std::shared_ptr<void> object) {
  thread_local std::vector<std::shared_ptr<void>> kept;
  kept.push_back(std::move(object));
}

}  // namespace cubinet::detail

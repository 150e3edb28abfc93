#include "runtime/base/platform/per_thread.hpp"

#include <vector>

namespace cubinet::detail {

void keep_until_thread_ends(std::shared_ptr<void> object) {
  thread_local bool has_ended = false;
  struct Kept : std::vector<std::shared_ptr<void>> {
    ~Kept() { has_ended = true; }
  };
  thread_local Kept kept;
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks)
  (has_ended ? *new Kept() : kept).push_back(std::move(object));
}

}  // namespace cubinet::detail

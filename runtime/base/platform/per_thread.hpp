#pragma once

#include <memory>

namespace cubinet::detail {

void keep_until_thread_ends(std::shared_ptr<void> object);

/// This thread's one `T`. It stands in for a `thread_local` with a destructor, which MinGW runs
/// after it has freed the variable.
template <class T>
T& per_thread() {
  thread_local T* own = nullptr;
  if (own == nullptr) [[unlikely]] {
    auto made = std::make_shared<T>();
    keep_until_thread_ends(made);
    own = made.get();
  }
  return *own;
}

}  // namespace cubinet::detail

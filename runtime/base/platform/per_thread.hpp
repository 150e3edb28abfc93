#pragma once

#include <memory>

namespace cubinet::detail {

/// One that comes after the thread's others have been destroyed may never be.
void keep_until_thread_ends(std::shared_ptr<void> object);

/// Null until `per_thread` has made it, and again once it has been destroyed.
template <class T>
T*& per_thread_if_made() {
  thread_local T* own = nullptr;
  return own;
}

/// This thread's one `T`. It stands in for a `thread_local` with a destructor, which MinGW runs
/// after it has freed the variable.
template <class T>
T& per_thread() {
  T*& own = per_thread_if_made<T>();
  if (own == nullptr) [[unlikely]] {
    own = new T();
    keep_until_thread_ends(std::shared_ptr<T>(own, [](T* ending) {
      per_thread_if_made<T>() = nullptr;
      delete ending;
    }));
  }
  return *own;
}

}  // namespace cubinet::detail

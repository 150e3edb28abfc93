#pragma once

#include <utility>

namespace cubinet::detail {

/// Runs its task when the scope ends, however it does.
template <class Task>
class OnExit {
 public:
  explicit OnExit(Task task) : task_(std::move(task)) {}
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;
  ~OnExit() { task_(); }

 private:
  Task task_;
};

}  // namespace cubinet::detail

#pragma once

#include <atomic>
#include <functional>
#include <memory>

namespace cubinet::detail {

/// Lets `compile_limit()` callers in at once, in the order of their arrival. It reads that limit
/// whenever it is empty, so memory that those inside have taken is not counted twice. In a fork it
/// starts empty.
class Turnstile {
 public:
  /// The caller is inside while the result lives. `poll` is called while it waits, and may throw.
  std::shared_ptr<void> enter(const std::function<void()>& poll);

 private:
  struct State;
  State& own_state();

  std::atomic<State*> state_ = nullptr;  ///< never freed, since a thread may outlive `main`
};

}  // namespace cubinet::detail

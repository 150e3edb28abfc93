#pragma once

#include <memory>

namespace cubinet::detail::host {

class Invocation;

/// The program, such as Python, that an extension's machine code runs in. It has one lock, without
/// which nothing of it or of the runtime's may be touched.
class Embedder {
 public:
  virtual ~Embedder() = default;

  // Each of the pairs is for a thread that does, or does not, hold the lock.
  virtual void* release_lock() = 0;
  virtual void retake_lock(void* released) = 0;
  virtual int take_lock() = 0;
  virtual void give_lock_back(int taken) = 0;

  /// Static destructors run after that.
  [[nodiscard]] virtual bool has_ended() const = 0;
  /// For a thread that host code has started. It needs the lock, and so does its end.
  virtual std::unique_ptr<Invocation> make_invocation() = 0;
};

}  // namespace cubinet::detail::host

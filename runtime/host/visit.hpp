// The crossings between the runtime and an extension's machine code.
//
// Machine code runs with the embedder's lock, as under pybind11, unless it releases that. But a
// tensor needs the lock here, where in libtorch it does not. So an extension that starts threads
// always runs without it, and its calls take turns under a lock of their own instead.
#pragma once

#include <span>

#include "runtime/host/library.hpp"

namespace cubinet::detail::host {

class Invocation;

/// Calls a function that takes at most two words. Throws `Raised` for what that throws, but the
/// runtime's own error if that is only passing through.
void run_machine_code(Invocation& call, const void* function,
                      std::span<const std::uint64_t> arguments);

/// One call from machine code into the runtime, on any thread. It holds the embedder's lock.
class Visit {
 public:
  explicit Visit(const cubinet_abi::Import* import);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    if (taken_) [[unlikely]]
      leave();
  }

  /// Runs `body(invocation)`, and throws its errors as the classes that host code would catch.
  template <class Result, class Body>
  Result run(Body body) const {
    if (call_ == nullptr) [[unlikely]]
      return after_the_end<Result>();
    try {
      return body(*call_);
    } catch (...) {
      throw_for_host_code();
    }
  }

 private:
  template <class Result>
  static Result after_the_end() {
    constexpr int runtime_is_unloading = 4;
    static cubinet_abi::Value nothing{};
    if constexpr (std::is_same_v<Result, int>) {
      return runtime_is_unloading;
    } else if constexpr (std::is_same_v<Result, const char*>) {
      return "driver shutting down";
    } else if constexpr (std::is_same_v<Result, cubinet_abi::Value*>) {
      return &nothing;
    } else {
      return Result();
    }
  }

  void leave();
  [[noreturn]] void throw_for_host_code() const;

  Invocation* call_ = nullptr;  ///< null once the embedder has ended
  std::optional<int> taken_;
};

// For `py::gil_scoped_release` and `py::gil_scoped_acquire`.
void* change_lock(const cubinet_abi::Import* import, bool is_held);
void restore_lock(const cubinet_abi::Import* import, void* change);

}  // namespace cubinet::detail::host

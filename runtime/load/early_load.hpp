#pragma once

#include <thread>

#include "runtime/load/extension_build.hpp"

namespace cubinet::detail::glue {

/// Loads an extension's small cubins on the GPU that this thread already uses, on another thread,
/// while the caller links its host code and goes on to call it. A failure is left to the first
/// launch.
class EarlyLoad {
 public:
  EarlyLoad(Engine& engine, const ExtensionCode& code);

  void wait() { thread_ = {}; }

 private:
  std::jthread thread_;
};

}  // namespace cubinet::detail::glue

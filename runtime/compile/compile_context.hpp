#pragma once

#include <functional>

#include "runtime/nvrtc/target.hpp"
#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/nvrtc/worker_pool.hpp"

namespace cubinet::detail {

/// All that a compile depends on besides the source, and whom it tells.
struct CompileContext {
  using Say = std::function<void(const std::string&)>;

  Target target;
  std::shared_ptr<const Toolchain> toolchain;
  WorkerPool* workers = nullptr;
  double timeout = 0;

  std::function<void()> poll;
  Say warn;
  Say log;     ///< for `CUBINET_LOG`; it may be empty, and is called on any thread
  Path dump;   ///< for `CUBINET_DUMP`; it may be empty
  Path heads;  ///< the folder for those of source_head.hpp. If it is empty, none is precompiled
};

}  // namespace cubinet::detail

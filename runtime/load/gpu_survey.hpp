// A process that has initialised CUDA cannot use it in the children that it forks.
#pragma once

#include <optional>

#include "runtime/nvrtc/target.hpp"

namespace cubinet::detail {

/// That of GPU 0, found without initialising CUDA in this process. Nothing if there is no GPU.
std::optional<Target> target_without_cuda();

}  // namespace cubinet::detail

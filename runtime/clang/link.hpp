#pragma once

#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// Links the objects in the job's `headers`, in the order of their names, into `result.cubin`.
JobResult link_library(const std::string& sysroot, const Job& job);

}  // namespace cubinet::detail

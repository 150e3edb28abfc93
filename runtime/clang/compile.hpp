#pragma once

#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// For any job of Clang's but a link. Its options are those of Clang's command line.
JobResult run_clang(const std::string& sysroot, const Job& job);

}  // namespace cubinet::detail

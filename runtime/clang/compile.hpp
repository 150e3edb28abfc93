#pragma once

#include "runtime/base/platform/process.hpp"
#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// For any job of Clang's but a link. Its options are those of Clang's command line.
/// A CUDA file's report is told as soon as it is known, so that NVRTC can start on the kernels.
JobResult run_clang(const std::string& sysroot, const Job& job, const Tell& tell);

}  // namespace cubinet::detail

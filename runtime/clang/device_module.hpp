#pragma once

#include <llvm/IR/Module.h>

#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// Leaves only the kernels that the job names, if it names any, and adds what they need of NVIDIA's
/// libdevice. Returns an error's text, or nothing.
std::string finish_device_module(llvm::Module& module, const Job& job);

}  // namespace cubinet::detail

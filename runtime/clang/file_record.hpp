#pragma once

#include "runtime/clang/device_entities.hpp"
#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// Adds the file's `cubinet_abi::FileRecord`. What the system's loader would have run moves there,
/// since it may call the runtime and may throw.
void add_file_record(llvm::Module& module, Job::Host host, llvm::GlobalVariable& imports,
                     const std::vector<HostSide>& entities);

}  // namespace cubinet::detail

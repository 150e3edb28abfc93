// With `-rdc=true`, each CUDA file is compiled to PTX, and nvJitLink makes one cubin of them all.
#pragma once

#include <memory>

#include "runtime/compile/device_code.hpp"

namespace cubinet::detail {

Pass relocatable_pass(const Compilation& compilation);
Sections sections_of_relocatable(JobResult result);

/// `files` are a load's in order, with no PTX for those that are not CUDA. `compilation` is
/// of any one that is, since all have the same flags.
DeviceCode link_device_code(const Compilation& compilation, std::vector<RelocatableFile> files);

/// One run on the PTX in the job's headers, with the unit's flags and then the job's own.
JobResult run_linker(const Compilation& compilation, Job job);

}  // namespace cubinet::detail

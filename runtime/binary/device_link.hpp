// With `-rdc=true`, each CUDA file is compiled to PTX, and nvJitLink makes one cubin of them all.
#pragma once

#include <memory>

#include "runtime/binary/device_code.hpp"

namespace cubinet::detail {

Sections sections_of_relocatable(JobResult result);

/// `files` are a load's in order, with no PTX for those that are not CUDA. `compilation` is
/// of any one that is, since all have the same flags.
DeviceCode link_device_code(const Compilation& compilation, std::vector<RelocatableFile> files);

/// One run on the PTX in the job's headers, with the unit's flags. Nothing if nvJitLink knows
/// neither the target nor the first of its family.
std::optional<JobResult> run_linker(const Compilation& compilation, Job job, Target target);
/// Throws the `ToolchainError` for that.
[[noreturn]] void refuse_newer_gpu(const Compilation& compilation);

/// A cubin of one whole module, or the PTX itself if nvJitLink does not know the GPU.
std::string assemble_ptx(const Compilation& compilation, const std::string& ptx,
                         bool had_libdevice);

}  // namespace cubinet::detail

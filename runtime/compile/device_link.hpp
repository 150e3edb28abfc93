// With `-rdc=true`, each CUDA file is compiled to PTX, and nvJitLink makes one cubin of them all.
#pragma once

#include <memory>

#include "runtime/compile/device_code.hpp"

namespace cubinet::detail {

Pass relocatable_pass(const Compilation& compilation);
Sections sections_of_relocatable(JobResult result);

/// `files` are an extension's in order, with no PTX for those that are not CUDA. `compilation` is
/// of any one that is, since all have the same flags.
Sections link_device_code(const Compilation& compilation, std::vector<RelocatableFile> files);

}  // namespace cubinet::detail

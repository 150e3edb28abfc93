// NVRTC optimises on one core, and some files instantiate a thousand kernels. Such a file is
// compiled several times side by side, each time with the bodies of only one group of its kernels.
#pragma once

#include "runtime/compile/compilation.hpp"
#include "runtime/ir/ptx_outline.hpp"

namespace cubinet::detail {

/// The symbols of each group's kernels. It is empty for a file that is compiled whole.
using KernelGroups = std::vector<Fields>;

/// Makes a pass keep no kernel's body, and mark each kernel so that it can be put in a group.
void mark_kernels(Pass& pass, const Toolchain& toolchain);

/// A remedy for such a pass. A kernel with no mark is in no group's count.
Retry drop_failed_marks(Pass& pass, const JobResult& result);

/// From the PTX of such a pass. The groups depend on the source alone, and never on the machine.
KernelGroups group_kernels(const ptx::Outline& marked);

/// Nothing, if the group cannot stand alone, or is no longer wanted. The file must then be compiled
/// whole, which also gives the errors to report.
std::optional<Sections> compile_group(Compilation& compilation, const KernelGroups& groups,
                                      std::size_t index, std::function<bool()> is_wanted);

/// For a file that is compiled whole, from the result of `kernel_pass`.
Sections sections_of_whole(JobResult result);

}  // namespace cubinet::detail

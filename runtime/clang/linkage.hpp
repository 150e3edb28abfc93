// What a library shows to other code, and what it leaves for the process to define.
#pragma once

#include <llvm/IR/Module.h>

#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// Exports the C functions that the file defines, for `ctypes` and for Python's import. Those of
/// Python's that it uses are found when the library is opened, and are on no linker's list.
/// Returns the exported names.
Fields set_linkage(llvm::Module& module, Job::Host host);

}  // namespace cubinet::detail

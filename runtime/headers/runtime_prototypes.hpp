// NVRTC cannot read the header of CUDA's runtime. But a library such as CUTLASS calls that runtime
// from functions that cannot be left out, so the functions that a source names are declared.
#pragma once

#include <set>

#include "runtime/nvrtc/toolchain.hpp"

namespace cubinet::detail {

/// The text of `cubinet/cuda/prototypes.h`, from the real header.
std::string runtime_prototypes(const Toolchain& toolchain, const std::set<std::string>& words);

}  // namespace cubinet::detail

// A few of CUDA's own headers clash with ours, or hide their host code from NVRTC. They are
// adjusted as they are read, so that we ship no copy.
#pragma once

#include <map>
#include <string>

#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Whether the source may call algorithms such as `cub::DeviceScan`.
bool has_device_wide_cub(const SourceTree& tree);
/// See stand_ins/cuda/cub_functors.h.
bool names_a_removed_cub_functor(const SourceTree& tree);

std::map<std::string, std::string> adjusted_cuda_headers(const Toolchain& toolchain,
                                                         const SourceTree& tree);

/// The headers that a compile read, and that have changed so that their adjustment did not match.
std::set<std::string> unadjusted_headers_in(std::string_view log);

}  // namespace cubinet::detail

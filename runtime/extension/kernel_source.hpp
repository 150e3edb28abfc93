// What NVRTC is given of a CUDA file, to compile some of its kernels.
#pragma once

#include "runtime/compile/compilation.hpp"
#include "runtime/nvrtc/clang_report.hpp"
#include "runtime/rewrite/cutting.hpp"

namespace cubinet::detail {

struct CutLevel {
  Reach reach;
  bool keeps_every_include;  ///< that NVRTC can find, and not only those that the words call for
};

/// Each has more of the file than the one before.
inline constexpr auto cut_levels = std::to_array<CutLevel>({{Reach::types, false},
                                                            {Reach::types, true},
                                                            {Reach::host_functions, true},
                                                            {Reach::everything, true}});

Unit cut_unit(const Unit& unit, const Toolchain& toolchain, const Outline& outline,
              const std::vector<const DeviceEntity*>& wanted, CutLevel level);

}  // namespace cubinet::detail

// NVRTC optimises on one core, and some files instantiate a thousand kernels. Such a file is
// compiled several times side by side, each time with the bodies of only a part of its kernels.
#pragma once

#include "runtime/compile/device_code.hpp"

namespace cubinet::detail {

/// Gives one cubin, or parts. Which depends on the source alone, and never on the machine.
DeviceCode compile_whole_or_in_parts(Compilation& compilation);

}  // namespace cubinet::detail

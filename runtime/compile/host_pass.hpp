// Compiles a file of an extension, twice: its kernels to a cubin, and its host code to PTX.
#pragma once

#include "runtime/compile/device_code.hpp"

namespace cubinet::detail::glue {

/// The cubin or its parts alone. Host code knows the kernels' signatures.
DeviceCode build_kernels(const BuildContext& context, const Unit& unit);

/// The section `glue` is PTX with no kernel bodies, and with positions only in the user's files.
Built build_glue(const BuildContext& context, const Unit& unit, bool is_cuda);

}  // namespace cubinet::detail::glue

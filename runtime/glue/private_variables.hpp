#pragma once

#include <string>

#include "runtime/compiler/device_code.hpp"

namespace cubinet::detail::glue {

/// Without `-rdc`, an `extern` device variable is a private one of the file that declares it, as
/// under nvcc. This tells the file's host code so. `__device__` leaves no mark there, so such a
/// variable is known by its use in the file's kernels.
void keep_device_variables_private(std::string& glue, const DeviceCode& kernels);

}  // namespace cubinet::detail::glue

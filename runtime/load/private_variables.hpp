#pragma once

#include <string>
#include <vector>

#include "runtime/compile/device_code.hpp"

namespace cubinet::detail::glue {

/// Without `-rdc`, nvcc makes an `extern` device variable a private one of the file that declares
/// it, and one that the runtime's calls cannot find. This makes them private in the file's host
/// code, and returns them. `__device__` leaves no mark there, so such a variable is known by its
/// use in the file's kernels.
std::vector<std::string> keep_device_variables_private(std::string& glue,
                                                       const DeviceCode& kernels);

}  // namespace cubinet::detail::glue

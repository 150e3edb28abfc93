// `cudaDeviceProp`, filled in from the driver. libcudart would serve only its own release's layout.
#pragma once

#include <cstddef>

#include "runtime/driver/driver.hpp"

namespace cubinet::detail::host {

/// `cuda_release` is the major one of the header that declared `into`. Returns the driver's status.
int fill_device_properties(const Driver& driver, int device, int cuda_release, std::byte* into);

}  // namespace cubinet::detail::host

// Kernels that come as PTX or as a cubin, and are described by what that says of them.
#pragma once

#include "runtime/binary/device_code.hpp"

namespace cubinet::detail {

// These describe only the kernel of that name, or everything if it is empty.

/// `file` is for messages. Throws `CompileError` if the bytes are no cubin.
DeviceCode describe_cubin(std::string bytes, const std::string& file, const std::string& name);
/// The unit's source is PTX.
Sections assemble(const Compilation& compilation, const std::string& name);

/// Gives the linked code the kernels and variables that were described for each of its files.
void describe_linked(DeviceCode& linked, std::vector<DeviceCode> files);

}  // namespace cubinet::detail

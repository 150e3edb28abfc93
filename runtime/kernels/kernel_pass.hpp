// Compiles a unit's kernels to a cubin, and finds their signatures.
#pragma once

#include <string>
#include <vector>

#include "runtime/binary/device_code.hpp"
#include "runtime/kernels/kernel_groups.hpp"

namespace cubinet::detail {

/// Describes the kernel that `expression` names or, if that is empty, every kernel and variable.
/// Without one it describes nothing. What `is_linked` is left as PTX, for device_link.hpp.
Sections compile_kernels(Compilation& compilation, const std::optional<std::string>& expression,
                         bool is_linked);

/// The pass that makes a cubin, with the user's flags.
Pass kernel_pass(const Compilation& compilation);
/// The same, but it makes PTX for device_link.hpp.
Pass relocatable_pass(const Compilation& compilation);

}  // namespace cubinet::detail

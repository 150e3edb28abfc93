// Compiles a unit's kernels to a cubin, and finds their signatures.
#pragma once

#include <string>
#include <vector>

#include "runtime/compile/device_code.hpp"
#include "runtime/compile/kernel_groups.hpp"

namespace cubinet::detail {

/// Describes the kernel that `expression` names or, if that is empty, every kernel and variable.
/// Without one it describes nothing. What `is_linked` is left as PTX, for device_link.hpp.
Sections compile_kernels(Compilation& compilation, const std::optional<std::string>& expression,
                         bool is_linked);

// These give nothing if their kernels cannot stand alone.

/// It also gives nothing after an error, which the whole file's compile then reports, or once it is
/// no longer wanted.
std::optional<Sections> compile_group(Compilation& compilation, const Selection& group,
                                      std::function<bool()> is_wanted);
std::optional<Sections> compile_alone(Compilation& compilation, const Selection& kernel);

/// The pass that makes a cubin, with the user's flags.
Pass kernel_pass(const Compilation& compilation);

}  // namespace cubinet::detail

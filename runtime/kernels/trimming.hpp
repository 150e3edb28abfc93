// NVRTC makes a device variable of every constant that it instantiates. With CuTe those are
// thousands, whose names are most of a cubin, and each of which costs the driver time at a load.
#pragma once

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

/// If the result of `pass` has many variables that no code uses, assembles it again without them.
/// The machine code stays the same. Nobody may ask that cubin for a variable.
void drop_unused_variables(Compilation& compilation, const Pass& pass, JobResult& result);

}  // namespace cubinet::detail

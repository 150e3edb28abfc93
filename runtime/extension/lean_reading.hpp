// Most of a small file's time in Clang goes on parts of CUDA's headers that it does not use. So a
// first run leaves out those of which the file shows no sign. They hold only declarations, so that
// can only make the run fail, and the next one then reads them.
#pragma once

#include "runtime/compile/unit.hpp"

namespace cubinet::detail {

/// The lines that leave them out, through sysroot/native/lean.h. They come before the prelude.
std::string lean_definitions(const Unit& unit, bool is_cuda);

}  // namespace cubinet::detail

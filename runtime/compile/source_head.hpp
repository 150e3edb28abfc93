// A source's head is the directives at its top, through the last include of a large library. NVRTC
// can precompile it, and then takes a sixth of the time for each edit of what follows.
#pragma once

#include "runtime/compile/unit.hpp"
#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// If the unit has a head, moves it before the point at which NVRTC precompiles, and gives a digest
/// of all that lies before that. The job compiles to the same code.
std::optional<std::string> split_off_the_head(const Unit& unit, Job& job);

}  // namespace cubinet::detail

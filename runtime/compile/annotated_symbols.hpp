// `weak`, `constructor` and `destructor`, of which NVRTC leaves no trace in PTX.
#pragma once

#include <string>
#include <vector>

#include "runtime/compile/annotations.hpp"
#include "runtime/ir/module.hpp"

namespace cubinet::detail {

/// Makes weak symbols weak, and adds an entry point for each constructor and destructor function.
/// Returns a log of errors for those whose function cannot be told.
std::string apply_annotations(const std::vector<Annotated>& annotated, ir::Module& module);

}  // namespace cubinet::detail

// NVRTC declares and stores each argument of a call, which can be a third of a function's text.
// The interpreter can take a register or a number where it is.
#pragma once

#include <span>
#include <string>

namespace cubinet::detail::glue {

/// Takes the trimmed lines between the braces of one of NVRTC's call sequences. Gives PTX that does
/// the same in the interpreter, with braces only if it needs them.
std::string fold_call(std::span<const std::string> lines);

}  // namespace cubinet::detail::glue

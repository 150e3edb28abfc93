// NVRTC makes no landing pads, so no destructor runs on the way to a handler. This tells whether
// one of the user's might have been due. Each of those calls an import, by which it is known.
#pragma once

#include <optional>

#include "runtime/vm/backtrace.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::vm {

/// The name of a function that may own such an object, among the calls from `innermost` out to
/// `catcher`. In that one, only the body of the `try` that `entry` began is searched.
std::optional<std::string> skipped_destructor(const Program& program, const Activation* innermost,
                                              const Activation* catcher, const Instruction* entry);

}  // namespace cubinet::detail::vm

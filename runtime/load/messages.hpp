// The compilers' warnings and reports, as the flags of a load ask for them.
#pragma once

#include "runtime/load/plan.hpp"

namespace cubinet::detail {

/// Warnings are given only for what was just compiled, and only if it `warns`. Throws
/// `CompileError` if the flags make one an error.
void tell_messages(const LoadContext& context, const Unit& unit, const Built& built, bool warns);

/// The same for all that a load has.
void tell_messages(const LoadContext& context, const Plan& plan, const Products& products);

}  // namespace cubinet::detail

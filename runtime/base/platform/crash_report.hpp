// Shows where an extension's machine code was when the process crashed.
#pragma once

#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

inline constexpr std::string_view crash_notice =
    "cubinet: the process is ending in an extension's host code, or in a function that it "
    "called.\n";

/// `inside` is any address in the library. On a crash, `describer --backtrace FILE OFFSET...` runs.
void report_crashes_in(const void* inside, const std::string& file, const Path& describer);

/// So that the report survives endless recursion on this thread.
void reserve_a_stack_for_crashes();

}  // namespace cubinet::detail

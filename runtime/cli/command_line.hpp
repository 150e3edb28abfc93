#pragma once

#include "runtime/cli/commands.hpp"

namespace cubinet::detail {

/// Runs `cubinet ARGUMENTS`. Returns 0, 1 for a failure, or 2 for wrong usage.
int run_command_line(std::vector<std::string> arguments, const CommandContext& context);

}  // namespace cubinet::detail

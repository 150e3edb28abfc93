#pragma once

#include <cubinet/cubinet.hpp>
#include <string>
#include <vector>

namespace cubinet::detail {

/// Runs `cubinet ARGUMENTS`. Returns 0, 1 for a failure, or 2 for wrong usage.
int run_command_line(std::vector<std::string> arguments, const Settings& settings);

}  // namespace cubinet::detail

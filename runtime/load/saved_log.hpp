#pragma once

#include <cubinet/errors.hpp>
#include <string>

namespace cubinet::detail {

/// Writes the error's log to a file in the cache's folder. Returns its message, and a line that
/// names the file if it could be written and has more to tell.
std::string message_with_saved_log(const CompileError& error);

}  // namespace cubinet::detail

// Files for people and their tools, of which the cache's folder keeps the latest.
#pragma once

#include <cubinet/errors.hpp>
#include <string>

namespace cubinet::detail {

/// A file in the cache's folder that has an inline source, for a profiler. Empty if none can be
/// written.
std::string saved_source(std::string_view text);

/// Writes the error's log to a file in the cache's folder. Returns its message, and a line that
/// names the file if it could be written and has more to tell.
std::string message_with_saved_log(const CompileError& error);

}  // namespace cubinet::detail

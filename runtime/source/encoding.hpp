#pragma once

#include <string>

namespace cubinet::detail {

/// A file's bytes as NVRTC needs them: no byte order mark, and `\n` between lines.
/// Throws `CompileError`, naming `file`, if they are not text.
std::string decode_source(std::string bytes, const std::string& file);

}  // namespace cubinet::detail

#pragma once

#include <string>
#include <vector>

namespace cubinet::detail {

/// A file's bytes as NVRTC needs them: no byte order mark or UTF-16, `\n` between lines, and
/// nothing but UTF-8 in comments. Throws `CompileError`, naming `file`, if they are not text.
std::string decode_source(std::string bytes, const std::string& file);

/// What the name in an `#include` may mean, in UTF-8 and with forward slashes.
std::vector<std::string> readings_of(const std::string& name);

}  // namespace cubinet::detail

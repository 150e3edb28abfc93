#pragma once

#include <span>
#include <string>

namespace cubinet::detail {

/// A line for each function of the user's at these offsets in a library, inlined ones too.
std::string describe_frames(const std::string& library, std::span<const std::string> offsets);

}  // namespace cubinet::detail

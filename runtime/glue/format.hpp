#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cubinet::detail::glue {

/// `printf`, with the arguments packed at their natural alignment as CUDA's `vprintf` takes them.
/// Throws `Raised` for a conversion that is unknown, or is `%n`.
std::string format(std::string_view pattern, const std::byte* arguments);

}  // namespace cubinet::detail::glue

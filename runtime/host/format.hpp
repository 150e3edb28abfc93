#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace cubinet::detail::host {

/// `printf`, with the arguments packed at their natural alignment as CUDA's `vprintf` takes them.
/// Throws `Raised` for a conversion that is unknown, or is `%n`.
std::string format(std::string_view pattern, const std::byte* arguments);

/// One argument of host code's `printf`. An integer of 32 bits or fewer has zeros above those.
struct Printed {
  std::uint64_t bits;
  std::uint64_t is_real;
};

/// As on x86-64, integers and reals are taken from two separate sequences, so a conversion of the
/// wrong width or kind leaves the others in step. A missing argument is zero.
std::string format(std::string_view pattern, std::span<const Printed> arguments);

}  // namespace cubinet::detail::host

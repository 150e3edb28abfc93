// What this machine is, as stand_ins/predefined.txt names it.
#pragma once

#include <string_view>

namespace cubinet::detail {

#ifdef _WIN32
inline constexpr std::string_view host_system = "windows";
#else
inline constexpr std::string_view host_system = "linux";
#endif

#ifdef __aarch64__
inline constexpr std::string_view host_processor = "aarch64";
#else
inline constexpr std::string_view host_processor = "x86_64";
#endif

}  // namespace cubinet::detail

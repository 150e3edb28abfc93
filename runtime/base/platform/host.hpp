// What this machine is, as stand_ins/predefined.txt names it.
#pragma once

#include <string>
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

/// Equal on the machines for which `-march=native` means the same.
std::string describe_processor();

/// How the built-in compiler makes a shared library here. Each is a list of words.
struct HostTarget {
  std::string_view triple;  ///< after the processor
  std::string_view clang_options;
  std::string_view linker_options;
};
extern const HostTarget host_target;

}  // namespace cubinet::detail

// The flags of g++ and MSVC that name no macro, folder or standard. docs/language.md describes the
// tables in host_flags.cpp.
#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>

namespace cubinet::detail {

/// The flags in force that change what a source means, each in one spelling.
using Switches = std::set<std::string, std::less<>>;

/// Returns whether the flag is known.
bool read_switch(std::string_view flag, Switches& switches);

/// A warning that g++ gives unasked, and Clang too.
struct HostWarning {
  std::string_view for_gcc;
  std::string_view for_clang;
};
inline constexpr auto host_warnings = std::to_array<HostWarning>({
    {"cpp", "#warnings"},
    {"deprecated-declarations", "deprecated-declarations"},
    {"div-by-zero", "division-by-zero"},
    {"return-local-addr", "return-stack-address"},
    {"return-type", "return-type"},
    {"shift-count-negative", "shift-count-negative"},
    {"shift-count-overflow", "shift-count-overflow"},
    {"unused-result", "unused-result"},
});
/// They are numbered from here on, after all of NVRTC's.
inline constexpr int first_host_warning = 100'000;

bool is_refused_switch(std::string_view flag);
/// Whether Clang takes it as g++ does, for the optimiser or the processor.
bool tunes_host_code(std::string_view flag);

}  // namespace cubinet::detail

// The flags of g++ and MSVC that name no macro, folder or standard. docs/language.md describes the
// tables in host_flags.cpp.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace cubinet::detail {

/// The flags in force that change what a source means, each in one spelling.
using Switches = std::set<std::string, std::less<>>;

/// Returns whether the flag is known.
bool read_switch(std::string_view flag, Switches& switches);

bool is_refused_switch(std::string_view flag);
/// Whether Clang takes it as g++ does, for the optimiser or the processor.
bool tunes_host_code(std::string_view flag);

}  // namespace cubinet::detail

// Declares the functions of NVIDIA's libraries with C++ linkage. The name of each import then
// spells out its parameters, which is all that host/forwarding.cpp needs to call the real one.
#pragma once

#include <map>
#include <set>
#include <string>

#include "runtime/nvrtc/toolchain.hpp"

namespace cubinet::detail {

/// Adds the libraries' headers, adjusted, where `words` has a name of theirs. The runtime's own
/// header is not for NVRTC, so the prototypes that `words` names are appended to our stand-in.
void declare_library_functions(const Toolchain& toolchain, const std::set<std::string>& words,
                               std::map<std::string, std::string>& headers);

}  // namespace cubinet::detail

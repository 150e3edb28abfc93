// The headers that NVRTC reads in place of the C++ library, the CUDA runtime and torch.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/source/source_tree.hpp"
#include "runtime/stand_ins/embedded.hpp"

namespace cubinet::detail {

/// The text of an embedded header, which must exist.
std::string_view embedded_header(std::string_view name);

/// The header of ours, such as `std/vector.h`, that a source gets for that name.
std::optional<std::string_view> stand_in_for(const std::string& name);

/// The embedded headers under `cubinet/`, their aliases, and adjusted forms of a few of the
/// toolchain's own.
std::map<std::string, std::string> stand_in_headers(const Toolchain& toolchain,
                                                    const SourceTree& tree);

}  // namespace cubinet::detail

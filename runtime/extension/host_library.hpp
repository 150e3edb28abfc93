// The objects of all an extension's files, as one shared library.
#pragma once

#include "runtime/compile/compilation.hpp"
#include "runtime/nvrtc/link_flags.hpp"

namespace cubinet::detail {

struct HostObject {
  const Unit* unit;
  const Sections* sections;
};

/// Throws one error for all that is undefined, or defined twice.
Sections link_host_library(const CompileContext& context, const std::vector<HostObject>& objects,
                           const LinkInputs& inputs);

/// A stored library holds no path. This tells it where the libraries are that it needs.
std::string with_library_folders(std::string library, const LinkInputs& inputs);

}  // namespace cubinet::detail

// The flags for a linker that name libraries and objects. docs/extensions.md describes them.
#pragma once

#include <functional>

#include "runtime/base/fields.hpp"
#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

struct LinkInputs {
  Fields words;               ///< for the linker
  Fields key;                 ///< what decides the result, with no path
  std::vector<Path> folders;  ///< where the loader finds the shared libraries
  std::vector<Path> files;
  Fields missing;  ///< as they were spelled. They matter only if a symbol is undefined
};

/// `package_dirs` are Python's search path, where NVIDIA's libraries may be.
LinkInputs find_link_inputs(const Fields& entries, const std::vector<Path>& package_dirs);

/// Those of the flags that matter, one in each entry, with each path converted. One that becomes
/// empty is dropped. There are none if they name only libraries that every extension has.
Fields convert_link_paths(const Fields& entries,
                          const std::function<std::string(const std::string&)>& convert);

}  // namespace cubinet::detail

// Relocatable PTX has a file's host functions too, since all are compiled as device functions. And
// every file gives the same names to what it keeps private. So it is not yet fit for a linker.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace cubinet::detail {

struct RelocatableFile {
  std::string name;  ///< for messages
  std::string ptx;   ///< may be empty
};

/// The new names of kernels and variables, by `renaming_key`.
using Renamings = std::map<std::string, std::string>;
std::string renaming_key(std::size_t file, std::string_view symbol);

/// Leaves in the files only their kernels, their variables and what those need, each under a name
/// of its own. Reports as blockers what a kernel needs and no one file defines.
Renamings resolve_device_symbols(std::vector<RelocatableFile>& files);

}  // namespace cubinet::detail

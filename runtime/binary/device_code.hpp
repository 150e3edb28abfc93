// A cubin, with what is known about its kernels and variables.
#pragma once

#include <cubinet/cubinet.hpp>
#include <set>
#include <string>
#include <vector>

#include "runtime/binary/device_symbols.hpp"
#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

struct VariableInfo {
  std::string symbol;
  /// Describes a pointer to the variable, except that `name` and `size` are the variable's own.
  Parameter pointer;
};

struct DeviceCode {
  Binary binary;
  std::string wanted_arch;  ///< a bundle may have served it with an earlier one
  std::vector<VariableInfo> variables;
  /// If there are any, these cubins stand in for the binary's. See kernel_groups.hpp.
  std::vector<std::string> groups;
  std::map<std::string, std::size_t> group_of;  ///< by a kernel's symbol
  std::map<std::string, std::string> names;  ///< in the cubins, of the symbols that host code has
  Renamings renamings;                       ///< of code that was linked from several files

  [[nodiscard]] std::string linked_name(std::size_t file, const std::string& symbol) const;
  /// 0 if there are no groups.
  [[nodiscard]] std::size_t group_with(const std::string& symbol) const;
  [[nodiscard]] std::vector<std::string> kernel_names() const;
};

/// `launch_bound` is 0 if the kernel has none.
int largest_block(int registers, int launch_bound);

Sections to_sections(const DeviceCode& code);

struct NamedCubin {
  std::string cubin;
  Fields names;  ///< each symbol of the host code's, and then its name here
};
/// One compile of an extension's kernels makes none, one, or one by each compiler.
Sections to_sections(std::vector<NamedCubin> cubins);

/// From the result for a whole file, or from that for each group.
DeviceCode to_device_code(std::vector<Sections> pieces, Target target);

}  // namespace cubinet::detail

// A cubin, with what is known about its kernels and variables.
#pragma once

#include <cubinet/cubinet.hpp>
#include <set>
#include <string>
#include <vector>

#include "runtime/compile/device_symbols.hpp"
#include "runtime/load/cached_build.hpp"

namespace cubinet::detail {

struct VariableInfo {
  std::string symbol;
  /// Describes a pointer to the variable, except that `name` and `size` are the variable's own.
  Parameter pointer;
};

struct DeviceCode {
  Binary binary;
  std::vector<VariableInfo> variables;
  EntryId id;  ///< of the entry that it came from
  /// If there are any, these cubins stand in for the binary's. See kernel_parts.hpp.
  std::vector<Deferred> parts;
  std::map<std::string, std::size_t> part_of;  ///< by a kernel's symbol
  std::set<std::string> used_variables;        ///< by the kernels of an extension's file
  Renamings renamings;                         ///< of code that was linked from several files

  [[nodiscard]] std::string linked_name(std::size_t file, const std::string& symbol) const;
  /// 0 if there are no parts.
  [[nodiscard]] std::size_t part_with(const std::string& symbol) const;
  [[nodiscard]] std::vector<std::string> kernel_names() const;
};

Deferred part_in_memory(std::string cubin);

Sections to_sections(const DeviceCode& code);
DeviceCode to_device_code(Built built, Target target);

}  // namespace cubinet::detail

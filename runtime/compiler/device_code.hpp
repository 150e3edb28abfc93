// A cubin, with what is known about its kernels and variables.
#pragma once

#include <cubinet/cubinet.hpp>
#include <string>
#include <vector>

#include "runtime/compiler/cached_build.hpp"

namespace cubinet::detail {

struct VariableInfo {
  std::string symbol;
  /// Describes a pointer to the variable, except that `name` and `size` are the variable's own.
  Parameter pointer;
};

struct DeviceCode {
  Binary binary;
  std::vector<VariableInfo> variables;
  std::string builder;

  [[nodiscard]] std::vector<std::string> kernel_names() const;
};

Sections to_sections(const DeviceCode& code);
DeviceCode to_device_code(Built built, Target target);

}  // namespace cubinet::detail

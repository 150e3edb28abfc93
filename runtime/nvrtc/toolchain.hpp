// Finds NVRTC and its headers by looking at files. Only a worker ever opens the library.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

struct Toolchain {
  Path library;
  Path builtins;  ///< empty if there is none beside the library
  int major = 0;
  int minor = 0;
  std::vector<Path> include_dirs;
  std::vector<Path> package_dirs;  ///< the query's, which may hold torch's own headers
  std::string identity;            ///< differs between releases of NVRTC or of the headers

  /// The folder that has `lib` or `bin`.
  [[nodiscard]] Path root() const;

  /// The `pip install` line that adds NVRTC's full set of headers.
  [[nodiscard]] std::string install_command() const;
  /// The one that adds a library's, such as `cublas`.
  [[nodiscard]] std::string install_command(std::string_view name) const;
  /// Such as 1208 for 12.8.
  [[nodiscard]] int release() const { return major * 100 + minor; }
};

struct ToolchainQuery {
  Path library;  ///< if given, this one and no other
  std::vector<Path> package_dirs;
  std::optional<int> driver_major;
  int capability = 0;  ///< of the target, or 0 for any

  auto operator<=>(const ToolchainQuery&) const = default;
};

/// The first NVRTC that suits the driver and the target: in `package_dirs`, then in the active
/// virtual or conda environment, then in a toolkit. One with CUDA's headers beats one without. If
/// the target is newer than all, the newest. Throws `ToolchainError`.
Toolchain find_toolchain(const ToolchainQuery& query);

}  // namespace cubinet::detail

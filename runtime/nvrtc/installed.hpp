// The headers and libraries of the torch and the Python that are installed, for host code that the
// stand-ins do not serve.
#pragma once

#include <memory>

#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

struct Installed {
  Path torch;            ///< its package. Empty for an ordinary library, which has only Python
  std::string python;    ///< such as `python3.12`
  Path python_headers;   ///< empty if they are not installed
  std::string identity;  ///< differs between builds of torch, and between releases of Python
  bool is_strict = false;

  [[nodiscard]] std::vector<Path> include_dirs() const;
  /// Those of torch's that an extension is linked with.
  [[nodiscard]] std::vector<Path> libraries() const;
  /// What to say of a source that needs `Python.h`.
  [[nodiscard]] std::string advice_on_python_headers() const;
};

/// `package_dirs` are Python's search path.
Installed find_python(const std::vector<Path>& package_dirs);

/// With that release of torch too. Throws `ToolchainError` if its headers cannot serve.
Installed find_torch(const std::vector<Path>& package_dirs, const std::string& version);

}  // namespace cubinet::detail

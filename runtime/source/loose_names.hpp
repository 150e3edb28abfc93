// Finds the file that an `#include` written on Windows means.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

class LooseNames {
 public:
  /// The real name, relative to `folder`, of the one file that `name` fits if letter case, the
  /// direction of slashes and the encoding are set aside.
  std::optional<Path> find(const Path& folder, const std::string& name);

 private:
  /// The children of `folder` whose names are `part`, in any case.
  std::vector<Path> children_named(const Path& folder, std::string_view part);

  std::map<Path, std::multimap<std::string, Path>> listings_;
};

}  // namespace cubinet::detail

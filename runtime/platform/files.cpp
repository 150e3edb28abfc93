#include "runtime/platform/files.hpp"

#include <algorithm>
#include <random>

namespace cubinet::detail {

std::vector<Path> list_folder(const Path& folder, std::string_view prefix) {
  std::vector<Path> children;
  std::error_code error;
  for (std::filesystem::directory_iterator child(folder, error), end; !error && child != end;
       child.increment(error)) {
    if (to_text(child->path().filename()).starts_with(prefix)) children.push_back(child->path());
  }
  std::sort(children.begin(), children.end());
  return children;
}

Path temporary_beside(const Path& path) {
  // Random, since process ids repeat across the hosts and containers that share a folder.
  std::random_device random;
  return path.parent_path() /
         (std::string(temporary_prefix) + std::to_string(random()) + std::to_string(random()));
}

std::optional<std::string> environment(const char* name) {
  const char* value = raw_environment(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace cubinet::detail

#include "runtime/base/platform/files.hpp"

#include <algorithm>
#include <random>

namespace cubinet::detail {

std::vector<Path> list_folder(const Path& folder, std::string_view prefix) {
  std::vector<Path> children;
  for (const std::string& name : names_in(folder)) {
    if (name.starts_with(prefix)) children.push_back(folder / to_path(name));
  }
  std::sort(children.begin(), children.end());
  return children;
}

std::optional<std::string> read_file(const Path& path, std::uint64_t offset, std::uint64_t most) {
  const InputFile file(path);
  if (!file) return std::nullopt;
  std::string bytes(std::min(most, file.size() - std::min(file.size(), offset)), '\0');
  const auto filled = file.read(offset, bytes);
  if (!filled) return std::nullopt;
  bytes.resize(*filled);
  return bytes;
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

#include "runtime/platform/files.hpp"

#include <algorithm>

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

}  // namespace cubinet::detail

#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cubinet::detail {

/// Bytes that can be opened by a path, with no disk. No other has had the same path.
class MemoryFile {
 public:
  /// `label` shows in the system's lists. Throws `std::system_error`.
  MemoryFile(const std::string& label, std::string_view bytes);

  /// Another of this user's processes, such as a debugger, may open it too.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::shared_ptr<void> handle_;
  std::string path_;
};

}  // namespace cubinet::detail

// Files and folders. Paths cross into text as UTF-8.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cubinet::detail {

using Path = std::filesystem::path;

/// It takes any bytes, such as an include's name in another encoding.
Path to_path(std::string_view utf8);

/// With forward slashes.
std::string to_text(const Path& path);

inline bool is_file(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

inline bool is_folder(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

/// In no order. An unreadable folder has none.
std::vector<std::string> names_in(const Path& folder);

/// The children whose names start with `prefix`, sorted.
std::vector<Path> list_folder(const Path& folder, std::string_view prefix = {});

/// A regular file, open for reading on any thread. Removing or replacing it leaves this as it was.
class InputFile {
 public:
  explicit InputFile(const Path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Whether it could be opened. The other functions need that.
  explicit operator bool() const { return handle_ != nullptr; }
  /// As it was when opened.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Returns how many bytes it read, which are fewer only at the file's end; or nothing.
  [[nodiscard]] std::optional<std::size_t> read(std::uint64_t offset, std::span<char> into) const;

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
  std::uint64_t size_ = 0;
};

/// Up to `most` bytes, from `offset` on. Nothing, if `path` is not a regular file that can be read.
std::optional<std::string> read_file(const Path& path, std::uint64_t offset = 0,
                                     std::uint64_t most = UINT64_MAX);

/// How the names start that `write_by_rename` uses meanwhile.
inline constexpr std::string_view temporary_prefix = ".cubinet-tmp-";

Path temporary_beside(const Path& path);

/// Readers see the old file or the new one, never a part. On Windows they may briefly see neither,
/// if the old one is open. Throws `std::system_error`.
void write_by_rename(const Path& path, std::string_view bytes);

/// Creates what is missing of `folder`, for this user alone. Throws `std::system_error`.
void create_private_folder(const Path& folder);

/// Whether `folder` exists and another user could write to it.
bool others_can_write(const Path& folder);

/// Where this user's caches go, if the user has a home.
std::optional<Path> user_cache_folder();

/// As `getenv`.
const char* raw_environment(const char* name);

/// An environment variable. An empty one counts as unset.
std::optional<std::string> environment(const char* name);

/// What separates the folders in `PATH`.
char path_list_separator();

}  // namespace cubinet::detail

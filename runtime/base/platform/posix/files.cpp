#include "runtime/base/platform/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>

#include "runtime/base/platform/posix/descriptor.hpp"

namespace cubinet::detail {

Path to_path(std::string_view utf8) { return utf8; }

std::string to_text(const Path& path) { return path.generic_string(); }

std::vector<std::string> names_in(const Path& folder) {
  // `directory_iterator` would build and split a whole path for each.
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(::opendir(folder.c_str()), close);
  std::vector<std::string> names;
  while (const dirent* child = listing ? ::readdir(listing.get()) : nullptr) {
    const std::string_view name = child->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  return names;
}

struct InputFile::Handle {
  Descriptor file;
};

InputFile::InputFile(const Path& path) {
  // O_NONBLOCK: opening a named pipe must not hang.
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  size_ = static_cast<std::uint64_t>(status.st_size);
  handle_ = std::make_unique<Handle>(Handle{std::move(file)});
}

InputFile::~InputFile() = default;

std::optional<std::size_t> InputFile::read(std::uint64_t offset, std::span<char> into) const {
  std::size_t filled = 0;
  while (filled < into.size()) {
    const auto count = uninterrupted([&] {
      return ::pread(handle_->file.get(), &into[filled], into.size() - filled,
                     static_cast<off_t>(offset + filled));
    });
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  return filled;
}

void write_by_rename(const Path& path, std::string_view bytes) {
  const Path temporary = temporary_beside(path);
  Descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
  if (!file) throw_system_error("cannot write " + to_text(path));
  const auto write = [&](const char* data, std::size_t size) {
    return ::write(file.get(), data, size);
  };
  if (write_all(bytes, write) && file.close() && ::rename(temporary.c_str(), path.c_str()) == 0) {
    return;
  }
  const int code = errno;
  ::unlink(temporary.c_str());
  throw_system_error("cannot write " + to_text(path), code);
}

void create_private_folder(const Path& folder) {
  if (folder.empty() || is_folder(folder)) return;
  create_private_folder(folder.parent_path());
  if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) {
    throw_system_error("cannot create " + to_text(folder));
  }
}

bool others_can_write(const Path& folder) {
  struct stat status{};
  if (::stat(folder.c_str(), &status) != 0) return false;
  return (status.st_uid != ::geteuid() && status.st_uid != 0) ||
         (status.st_mode & (S_IWGRP | S_IWOTH)) != 0;
}

std::optional<Path> user_cache_folder() {
  if (const auto named = environment("XDG_CACHE_HOME"); named && named->starts_with('/')) {
    return to_path(*named);
  }
  if (const auto home = environment("HOME")) return to_path(*home) / ".cache";
  return std::nullopt;
}

const char* raw_environment(const char* name) { return std::getenv(name); }

char path_list_separator() { return ':'; }

}  // namespace cubinet::detail

#include "runtime/base/platform/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "runtime/base/platform/posix/descriptor.hpp"

namespace cubinet::detail {

struct FileLock::Held {
  Descriptor file;
};

FileLock::FileLock(Path path) : path_(std::move(path)) {}

FileLock::~FileLock() {
  if (!held_) return;
  ::unlink(path_.c_str());
  // Closing would not release it if a forked child still has the descriptor.
  ::flock(held_->file.get(), LOCK_UN);
}

FileLock::Attempt FileLock::try_acquire() {
  Descriptor file(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file) return Attempt::unavailable;
  if (uninterrupted([&] { return ::flock(file.get(), LOCK_EX | LOCK_NB); }) != 0) {
    return errno == EWOULDBLOCK ? Attempt::busy : Attempt::unavailable;
  }
  // The last holder may have unlinked the file between our open and our lock. A lock on an
  // unlinked file excludes nobody.
  struct stat opened{};
  struct stat named{};
  if (::fstat(file.get(), &opened) != 0 || ::stat(path_.c_str(), &named) != 0 ||
      opened.st_ino != named.st_ino) {
    return Attempt::busy;
  }
  held_ = std::make_unique<Held>(Held{std::move(file)});
  return Attempt::acquired;
}

}  // namespace cubinet::detail

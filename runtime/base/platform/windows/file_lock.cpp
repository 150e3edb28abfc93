#include "runtime/base/platform/file_lock.hpp"

#include "runtime/base/platform/windows/system.hpp"

namespace cubinet::detail {

struct FileLock::Held {
  OwnedHandle file;
};

FileLock::FileLock(Path path) : path_(std::move(path)) {}

FileLock::~FileLock() {
  if (!held_) return;
  ::UnlockFile(held_->file.get(), 0, 0, 1, 0);
  held_.reset();
  // Nobody shares deleting, so this fails if the next holder has the file open already.
  ::DeleteFileW(path_.c_str());
}

FileLock::Attempt FileLock::try_acquire() {
  // A file that is being deleted refuses access for a moment, as a read-only folder does for good.
  for (int attempt = 0; attempt < 5; ++attempt) {
    OwnedHandle file = own(::CreateFileW(path_.c_str(), GENERIC_READ | GENERIC_WRITE,
                                         FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_ALWAYS,
                                         FILE_ATTRIBUTE_NORMAL, nullptr));
    if (file && ::LockFile(file.get(), 0, 0, 1, 0) != 0) {
      held_ = std::make_unique<Held>(Held{std::move(file)});
      return Attempt::acquired;
    }
    const DWORD error = ::GetLastError();
    if (error == ERROR_LOCK_VIOLATION || error == ERROR_SHARING_VIOLATION) return Attempt::busy;
    if (error != ERROR_ACCESS_DENIED && error != ERROR_DELETE_PENDING) break;
    ::Sleep(2);
  }
  return Attempt::unavailable;
}

}  // namespace cubinet::detail

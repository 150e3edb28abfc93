#pragma once

#include <cstdint>
#include <memory>

#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

/// An operating-system lock: it excludes threads as well as processes, and dies with its holder.
/// The lock file exists only while it is held.
class FileLock {
 public:
  enum class Attempt : std::uint8_t { acquired, busy, unavailable };

  explicit FileLock(Path path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// Never waits. `unavailable` means that locks do not work here.
  Attempt try_acquire();

 private:
  struct Held;
  Path path_;
  std::unique_ptr<Held> held_;
};

}  // namespace cubinet::detail

#include "runtime/base/platform/posix/memory_file.hpp"

#include <sys/mman.h>

#include <atomic>
#include <filesystem>

#include "runtime/base/platform/posix/descriptor.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

MemoryFile::MemoryFile(const std::string& label, std::string_view bytes) {
  const auto file =
      std::make_shared<Descriptor>(::memfd_create(label.substr(0, 200).c_str(), MFD_CLOEXEC));
  const auto write = [&](const char* data, std::size_t size) {
    return ::write(file->get(), data, size);
  };
  if (!*file || !write_all(bytes, write)) throw_system_error("cannot hold " + label + " in memory");
  handle_ = file;
  // The loader knows a library by its path, and a descriptor's number is used again. So a count is
  // spelled in steps that lead nowhere.
  static std::atomic<unsigned> count = 0;
  path_ = std::filesystem::canonical("/proc/self") / "fd/";
  for (unsigned bits = count++; bits != 0; bits /= 2) path_ += bits % 2 == 0 ? "/" : "./";
  path_ += concat(file->get());
}

}  // namespace cubinet::detail

#include "runtime/base/platform/code_file.hpp"

#include <atomic>
#include <deque>
#include <mutex>

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/posix/memory_file.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// A debugger and a backtrace need the file. Only the latest stay open, since each takes one of the
/// process's few descriptors.
OpenedCode open_from_memory(const std::string& label, std::string_view bytes) try {
  constexpr std::size_t most_open = 100;
  static std::mutex mutex;
  static auto& files = *new std::deque<MemoryFile>();
  const std::lock_guard lock(mutex);
  if (files.size() == most_open) files.pop_front();
  const std::string& path = files.emplace_back(label, bytes).path();
  return {SharedLibrary(path), path};
} catch (const std::runtime_error& error) {
  throw std::runtime_error(
      concat(error.what(), ".\nThe process needs /proc, and leave to run code from memory."));
}

/// perf names functions from a file on disk, after the process has ended. It tells the programs
/// that it starts where it keeps such files.
std::optional<OpenedCode> open_for_perf(std::string_view bytes) try {
  const auto kept = environment("PERF_BUILDID_DIR");
  if (!kept) return std::nullopt;
  static std::atomic<unsigned> count = 0;
  const Path file = to_path(*kept) / "cubinet" / concat(digest(bytes), '-', count++, ".so");
  create_private_folder(file.parent_path());
  if (others_can_write(file.parent_path())) return std::nullopt;
  write_by_rename(file, bytes);
  return OpenedCode{SharedLibrary(file), to_text(file)};
} catch (const std::runtime_error&) {
  return std::nullopt;  // a profile with no names is better than no load
}

}  // namespace

OpenedCode open_code(const std::string& label, std::string_view bytes) {
  if (auto on_disk = open_for_perf(bytes)) return std::move(*on_disk);
  return open_from_memory(label, bytes);
}

std::shared_ptr<const Path> hold_in_memory(const std::string& label, std::string_view bytes) {
  const MemoryFile file(label, bytes);
  return {new Path(file.path()), [file](const Path* path) { delete path; }};
}

OpenMp open_openmp(const Path& own_library) {
  static const SharedLibrary library = [&] {
    const SharedLibrary opened(own_library);
    // By default its threads would spin for 200 ms after each region, in the way of the
    // framework's.
    void (*set_defaults)(const char*) = nullptr;
    if (opened.bind(set_defaults, "kmp_set_defaults") && !environment("KMP_BLOCKTIME") &&
        !environment("OMP_WAIT_POLICY"))
      set_defaults("KMP_BLOCKTIME=1");
    return opened;
  }();
  OpenMp openmp;
  library.bind(openmp.set_threads, "omp_set_num_threads");
  if (const auto torch = SharedLibrary::if_loaded("libtorch_cpu.so"))
    torch->bind(openmp.frameworks_threads, "_ZN2at15get_num_threadsEv");
  return openmp;
}

}  // namespace cubinet::detail

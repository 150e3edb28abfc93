#include "runtime/base/platform/code_file.hpp"

#include <atomic>
#include <mutex>

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/windows/system.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// Windows removes no DLL that is loaded, so these are all that no process is using.
void remove_old_files(const Path& folder) {
  const auto limit = std::filesystem::file_time_type::clock::now() - std::chrono::days(1);
  std::error_code ignored;
  for (const Path& file : list_folder(folder)) {
    if (std::filesystem::last_write_time(file, ignored) < limit)
      std::filesystem::remove(file, ignored);
  }
}

/// Nobody can change or remove the file while the result lasts.
OwnedHandle pin(const Path& file) {
  return own(::CreateFileW(file.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING,
                           FILE_ATTRIBUTE_NORMAL, nullptr));
}

/// A virus scanner reads each new DLL, so later processes use the same file.
OwnedHandle provide(const Path& file, std::string_view bytes) {
  for (int attempt = 1;; ++attempt) {
    OwnedHandle pinned = pin(file);
    if (pinned && read_file(file) == bytes) return pinned;
    pinned.reset();
    constexpr int most_attempts = 20;
    if (attempt == most_attempts) throw std::runtime_error(to_text(file) + " keeps changing");
    try {
      write_by_rename(file, bytes);
    } catch (const std::system_error&) {
      if (!is_file(file)) throw;
      ::Sleep(50);  // another process has come first
    }
  }
}

}  // namespace

OpenedCode open_code(const std::string&, std::string_view bytes) try {
  const Path folder = std::filesystem::temp_directory_path() / "cubinet-host-code";
  create_private_folder(folder);
  if (others_can_write(folder))
    throw std::runtime_error("another user can write to " + to_text(folder));
  static std::atomic<unsigned> count = 0;
  const unsigned number = count++;
  const Path file = folder / concat(digest(bytes), '-', number, ".dll");
  const OwnedHandle pinned = provide(file, bytes);
  if (number == 0) remove_old_files(folder);
  return {SharedLibrary(file), to_text(file)};
} catch (const std::runtime_error& error) {
  throw std::runtime_error(
      concat(error.what(), ".\nSet TMP to a folder of your own, from which DLLs may be loaded."));
}

std::shared_ptr<const Path> hold_in_memory(const std::string& label, std::string_view) {
  throw std::runtime_error("Windows cannot hold " + label + " in memory");
}

OpenMp open_openmp(const Path&) {
  if (SharedLibrary::if_loaded("libiomp5md.dll")) return {};
  throw std::runtime_error(
      "it uses OpenMP, and the framework has not loaded libiomp5md.dll.\nLeave /openmp out of its "
      "flags.");
}

}  // namespace cubinet::detail

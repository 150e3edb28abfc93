#include "runtime/platform/files.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "runtime/platform/windows/system.hpp"

namespace cubinet::detail {
namespace {

DWORD at_most_a_gibibyte(std::size_t size) {
  return static_cast<DWORD>(std::min<std::size_t>(size, 1U << 30U));
}

bool write_whole(HANDLE file, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (::WriteFile(file, bytes.data(), at_most_a_gibibyte(bytes.size()), &count, nullptr) == 0)
      return false;
  }
  return true;
}

/// A reader or a virus scanner that has either file open blocks the rename, though not for long.
bool rename_patiently(const Path& from, const Path& to) {
  for (DWORD pause_ms = 1; ::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) == 0;
       pause_ms *= 2) {
    const DWORD error = ::GetLastError();
    if (pause_ms > 512 || (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION))
      return false;
    ::Sleep(pause_ms);
  }
  return true;
}

}  // namespace

Path to_path(std::string_view utf8) { return widen(utf8); }

std::string to_text(const Path& path) {
  std::string text = narrow(path.native());
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

std::optional<std::string> read_file(const Path& path, std::uint64_t offset, std::uint64_t most) {
  const OwnedHandle file = own(::CreateFileW(
      path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
      OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr));
  LARGE_INTEGER position{};
  if (!file || ::GetFileType(file.get()) != FILE_TYPE_DISK ||
      ::GetFileSizeEx(file.get(), &position) == 0) {
    return std::nullopt;
  }
  const auto size = static_cast<std::uint64_t>(position.QuadPart);
  offset = std::min(size, offset);
  position.QuadPart = static_cast<LONGLONG>(offset);
  if (::SetFilePointerEx(file.get(), position, nullptr, FILE_BEGIN) == 0) return std::nullopt;
  std::string bytes(std::min(most, size - offset), '\0');
  std::size_t filled = 0;
  for (DWORD count = 1; filled < bytes.size() && count > 0; filled += count) {
    if (::ReadFile(file.get(), &bytes[filled], at_most_a_gibibyte(bytes.size() - filled), &count,
                   nullptr) == 0) {
      return std::nullopt;
    }
  }
  bytes.resize(filled);
  return bytes;
}

void write_by_rename(const Path& path, std::string_view bytes) {
  const Path temporary = temporary_beside(path);
  OwnedHandle file = own(::CreateFileW(temporary.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                                       FILE_ATTRIBUTE_NORMAL, nullptr));
  if (file && write_whole(file.get(), bytes) && ::CloseHandle(file.release()) != 0 &&
      rename_patiently(temporary, path)) {
    return;
  }
  const DWORD error = ::GetLastError();
  file.reset();
  ::DeleteFileW(temporary.c_str());
  throw_system_error(error, "cannot write " + to_text(path));
}

std::optional<Path> user_cache_folder() {
  if (const auto local = environment("LOCALAPPDATA")) return to_path(*local);
  if (const auto home = environment("USERPROFILE")) return to_path(*home) / "AppData/Local";
  return std::nullopt;
}

// `getenv` would give the code page's bytes, and miss what another C library has set.
const char* raw_environment(const char* name) {
  static std::mutex mutex;
  static std::set<std::string> values;
  constexpr DWORD longest = 32767;
  std::wstring value(longest, L'\0');
  value.resize(::GetEnvironmentVariableW(widen(name).c_str(), value.data(), longest));
  const std::lock_guard lock(mutex);
  return value.empty() ? nullptr : values.insert(narrow(value)).first->c_str();
}

char path_list_separator() { return ';'; }

}  // namespace cubinet::detail

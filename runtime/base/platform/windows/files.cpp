#include "runtime/base/platform/files.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "runtime/base/platform/windows/system.hpp"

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

/// A file that an `InputFile` keeps open cannot be replaced, but it can be moved and then deleted.
/// A reader may find no file meanwhile, so this comes last.
bool rename_over_open_file(const Path& from, const Path& to) {
  constexpr DWORD not_ours_to_move = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY;
  if (::GetLastError() != ERROR_ACCESS_DENIED ||
      (::GetFileAttributesW(to.c_str()) & not_ours_to_move) != 0)
    return false;
  const Path aside = temporary_beside(to);
  if (::MoveFileExW(to.c_str(), aside.c_str(), 0) == 0) return false;
  if (rename_patiently(from, to)) {
    ::DeleteFileW(aside.c_str());
    return true;
  }
  const DWORD error = ::GetLastError();
  ::MoveFileExW(aside.c_str(), to.c_str(), 0);
  ::SetLastError(error);
  return false;
}

}  // namespace

Path to_path(std::string_view utf8) { return widen(utf8); }

std::string to_text(const Path& path) {
  std::string text = narrow(path.native());
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

std::vector<std::string> names_in(const Path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator child(folder, error), end; !error && child != end;
       child.increment(error)) {
    names.push_back(to_text(child->path().filename()));
  }
  return names;
}

struct InputFile::Handle {
  OwnedHandle file;
};

InputFile::InputFile(const Path& path) {
  OwnedHandle file = own(::CreateFileW(path.c_str(), GENERIC_READ,
                                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                       nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr));
  LARGE_INTEGER size{};
  if (!file || ::GetFileType(file.get()) != FILE_TYPE_DISK ||
      ::GetFileSizeEx(file.get(), &size) == 0) {
    return;
  }
  size_ = static_cast<std::uint64_t>(size.QuadPart);
  handle_ = std::make_unique<Handle>(Handle{std::move(file)});
}

InputFile::~InputFile() = default;

std::optional<std::size_t> InputFile::read(std::uint64_t offset, std::span<char> into) const {
  std::size_t filled = 0;
  for (DWORD count = 1; filled < into.size() && count > 0; filled += count) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset + filled);
    place.OffsetHigh = static_cast<DWORD>((offset + filled) >> 32U);
    if (::ReadFile(handle_->file.get(), &into[filled], at_most_a_gibibyte(into.size() - filled),
                   &count, &place) == 0) {
      return ::GetLastError() == ERROR_HANDLE_EOF ? std::optional(filled) : std::nullopt;
    }
  }
  return filled;
}

void write_by_rename(const Path& path, std::string_view bytes) {
  const Path temporary = temporary_beside(path);
  OwnedHandle file = own(::CreateFileW(temporary.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                                       FILE_ATTRIBUTE_NORMAL, nullptr));
  if (file && write_whole(file.get(), bytes) && ::CloseHandle(file.release()) != 0 &&
      (rename_patiently(temporary, path) || rename_over_open_file(temporary, path))) {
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

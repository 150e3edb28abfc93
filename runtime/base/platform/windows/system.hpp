// Handles, errors and UTF-16, for the other files of this folder.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace cubinet::detail {

struct HandleCloser {
  void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

/// Empty for either of the values that mean failure.
inline OwnedHandle own(HANDLE handle) {
  return OwnedHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Owns what the system allocated for a result.
struct LocalFreer {
  void operator()(void* memory) const { ::LocalFree(memory); }
};
using LocalMemory = std::unique_ptr<void, LocalFreer>;

/// Bytes that are not valid become U+FFFD or, with `MB_ERR_INVALID_CHARS`, give empty text.
std::wstring widen(std::string_view bytes, unsigned code_page = CP_UTF8, DWORD flags = 0);
std::string narrow(std::wstring_view text, DWORD flags = 0);

/// Its messages are UTF-8. Those of `std::system_category` are in the system's code page.
const std::error_category& windows_category();

[[noreturn]] inline void throw_system_error(DWORD code, const std::string& what) {
  throw std::system_error(static_cast<int>(code), windows_category(), what);
}

}  // namespace cubinet::detail

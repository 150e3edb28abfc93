#include "runtime/base/platform/terminal.hpp"

#include "runtime/base/platform/windows/system.hpp"
// It needs windows.h first.
#include <shellapi.h>

namespace cubinet::detail {
namespace {

bool is_console(DWORD stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(stream), &mode) != 0;
}

/// A console gets UTF-16, which it shows whatever its code page. A file or a pipe gets UTF-8.
void write_to(DWORD stream, std::string_view text) {
  DWORD written = 0;
  if (is_console(stream)) {
    const std::wstring wide = widen(text);
    ::WriteConsoleW(::GetStdHandle(stream), wide.data(), static_cast<DWORD>(wide.size()), &written,
                    nullptr);
  } else {
    ::WriteFile(::GetStdHandle(stream), text.data(), static_cast<DWORD>(text.size()), &written,
                nullptr);
  }
}

}  // namespace

std::vector<std::string> program_arguments(int count, char**) {
  wchar_t** wide = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  const LocalMemory owner(static_cast<void*>(wide));
  std::vector<std::string> arguments;
  for (int i = 1; wide != nullptr && i < count; ++i) arguments.push_back(narrow(wide[i]));
  return arguments;
}

void print(std::string_view text) { write_to(STD_OUTPUT_HANDLE, text); }
void print_error(std::string_view text) { write_to(STD_ERROR_HANDLE, text); }

bool errors_go_to_a_terminal() { return is_console(STD_ERROR_HANDLE); }

}  // namespace cubinet::detail

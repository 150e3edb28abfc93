#include "runtime/base/platform/crash_report.hpp"

#include <array>
#include <atomic>
#include <cwchar>
#include <utility>

#include "runtime/base/platform/terminal.hpp"
#include "runtime/base/platform/windows/system.hpp"

namespace cubinet::detail {
namespace {

struct Watched {
  std::uintptr_t base;
  std::wstring command;  ///< which lacks only the offsets
  const Watched* earlier;
};

std::atomic<const Watched*> last_watched = nullptr;

std::uintptr_t base_of(const void* address) {
  void* base = nullptr;
  ::RtlPcToFileHeader(const_cast<void*>(address), &base);
  return reinterpret_cast<std::uintptr_t>(base);
}

void run_to_its_end(wchar_t* command) {
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  ::DuplicateHandle(::GetCurrentProcess(), ::GetStdHandle(STD_ERROR_HANDLE), ::GetCurrentProcess(),
                    &startup.hStdError, 0, TRUE, DUPLICATE_SAME_ACCESS);
  PROCESS_INFORMATION started{};
  if (::CreateProcessW(nullptr, command, nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                       &started) != 0)
    ::WaitForSingleObject(started.hProcess, INFINITE);
}

/// Reports the frames of the innermost extension. Nothing here allocates.
void report_the_crash(const EXCEPTION_POINTERS* details) {
  constexpr std::size_t most_frames = 60;
  std::array<void*, most_frames> frames{};
  const std::size_t count = ::RtlCaptureStackBackTrace(0, most_frames, frames.data(), nullptr);
  static std::array<wchar_t, 4096> command;
  const Watched* library = nullptr;
  int length = 0;
  for (const void* frame : std::span(frames).first(count)) {
    const std::uintptr_t base = base_of(frame);
    for (const Watched* each = last_watched; each != nullptr && library == nullptr;
         each = each->earlier) {
      if (each->base != base) continue;
      library = each;
      length = std::swprintf(command.data(), command.size() / 2, L"%ls", each->command.c_str());
    }
    if (library == nullptr || library->base != base || length < 0) continue;
    const bool is_exact = frame == details->ExceptionRecord->ExceptionAddress;
    length += std::swprintf(&command[length], command.size() - length, L" %llx",
                            reinterpret_cast<std::uintptr_t>(frame) - base - (is_exact ? 0 : 1));
  }
  if (length <= 0) return;
  print_error(crash_notice);
  run_to_its_end(command.data());
}

LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter = nullptr;

LONG CALLBACK on_unhandled_exception(EXCEPTION_POINTERS* details) {
  report_the_crash(details);
  return earlier_filter != nullptr ? earlier_filter(details) : EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

void report_crashes_in(const void* inside, const std::string& file, const Path& describer) {
  auto* watched = new Watched{base_of(inside),
                              L'"' + describer.native() + L"\" --backtrace \"" + widen(file) + L'"',
                              last_watched};
  while (!last_watched.compare_exchange_weak(watched->earlier, watched)) {
  }
  if (watched->earlier == nullptr)
    earlier_filter = ::SetUnhandledExceptionFilter(on_unhandled_exception);
}

void reserve_a_stack_for_crashes() {
  thread_local bool has_reserved = false;
  ULONG size = 64U << 10U;
  if (!std::exchange(has_reserved, true)) ::SetThreadStackGuarantee(&size);
}

}  // namespace cubinet::detail

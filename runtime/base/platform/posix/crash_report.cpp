#include "runtime/base/platform/crash_report.hpp"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <atomic>
#include <charconv>
#include <csignal>

#include "runtime/base/platform/posix/bad_access.hpp"
#include "runtime/base/platform/terminal.hpp"

namespace cubinet::detail {
namespace {

struct Watched {
  const void* base;
  std::string file;
  std::string describer;
  const Watched* earlier;
};

std::atomic<const Watched*> last_watched = nullptr;

/// The frames of the innermost extension. Nothing here allocates, since the heap may be damaged.
struct CrashFrames {
  static constexpr std::size_t most = 40;

  static _Unwind_Reason_Code add(_Unwind_Context* context, void* self) {
    auto& frames = *static_cast<CrashFrames*>(self);
    int is_exact = 0;
    const std::uintptr_t after = _Unwind_GetIPInfo(context, &is_exact);
    const std::uintptr_t address = after - (is_exact != 0 ? 0 : 1);
    Dl_info found{};
    if (::dladdr(reinterpret_cast<void*>(address), &found) == 0) return _URC_NO_REASON;
    for (const Watched* each = last_watched; each != nullptr && frames.library == nullptr;
         each = each->earlier) {
      if (each->base == found.dli_fbase) frames.library = each;
    }
    if (frames.library == nullptr || frames.library->base != found.dli_fbase) return _URC_NO_REASON;
    auto& text = frames.offsets[frames.count++];
    std::to_chars(text.begin(), text.end(),
                  address - reinterpret_cast<std::uintptr_t>(found.dli_fbase), 16);
    return frames.count < most ? _URC_NO_REASON : _URC_END_OF_STACK;
  }

  const Watched* library = nullptr;
  std::array<std::array<char, 20>, most> offsets{};
  std::size_t count = 0;
};

void report_the_crash() {
  CrashFrames frames;
  _Unwind_Backtrace(CrashFrames::add, &frames);
  if (frames.library == nullptr) return;
  print_error(crash_notice);
  std::array<const char*, CrashFrames::most + 4> words{frames.library->describer.c_str(),
                                                       "--backtrace", frames.library->file.c_str()};
  for (std::size_t i = 0; i < frames.count; ++i) words[i + 3] = frames.offsets[i].data();
  // `fork` would run other libraries' handlers, and wait for their locks.
  const auto child = static_cast<pid_t>(::syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
  if (child == 0) {
    ::execv(words[0], const_cast<char* const*>(words.data()));
    ::_exit(1);
  }
  if (child > 0) ::waitpid(child, nullptr, 0);
}

}  // namespace

void report_crashes_in(const void* inside, const std::string& file, const Path& describer) {
  Dl_info found{};
  ::dladdr(inside, &found);
  auto* watched = new Watched{found.dli_fbase, file, describer, last_watched};
  while (!last_watched.compare_exchange_weak(watched->earlier, watched)) {
  }
  call_before_a_bad_access_ends_the_process(report_the_crash);
}

void reserve_a_stack_for_crashes() {
  struct Spare {
    Spare() {
      stack_t stack{};
      if (::sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
      constexpr std::size_t size = 128U << 10U;
      memory = std::make_unique_for_overwrite<char[]>(size);
      stack = {memory.get(), 0, size};
      ::sigaltstack(&stack, nullptr);
    }
    Spare(const Spare&) = delete;
    Spare& operator=(const Spare&) = delete;
    ~Spare() {
      const stack_t none{nullptr, SS_DISABLE, 0};
      if (memory) ::sigaltstack(&none, nullptr);
    }

    std::unique_ptr<char[]> memory;
  };
  thread_local const Spare spare;
}

}  // namespace cubinet::detail

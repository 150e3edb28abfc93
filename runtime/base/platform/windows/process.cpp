#include "runtime/base/platform/process.hpp"

#include <array>
#include <charconv>
#include <cstdlib>
#include <random>
#include <vector>

#include "runtime/base/platform/channel.hpp"
#include "runtime/base/platform/windows/system.hpp"

namespace cubinet::detail {
namespace {

constexpr DWORD pipe_buffer_size = 1U << 16U;

/// One end of a named pipe. Unlike an anonymous one, it can be read with a time limit.
class Pipe {
 public:
  explicit Pipe(OwnedHandle handle) : handle_(std::move(handle)) {}

  bool write(std::string_view bytes) {
    for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
      OVERLAPPED request = new_request();
      const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1U << 24U));
      if (!has_begun(::WriteFile(handle_.get(), bytes.data(), size, nullptr, &request)) ||
          ::GetOverlappedResult(handle_.get(), &request, &count, TRUE) == 0) {
        return false;
      }
    }
    return true;
  }

  Received read(std::string& text, std::chrono::milliseconds patience) {
    std::array<char, pipe_buffer_size> chunk;
    OVERLAPPED request = new_request();
    if (!has_begun(::ReadFile(handle_.get(), chunk.data(), pipe_buffer_size, nullptr, &request)))
      return Received::closed;
    if (::WaitForSingleObject(done_.get(), static_cast<DWORD>(patience.count())) != WAIT_OBJECT_0)
      ::CancelIoEx(handle_.get(), &request);
    // Bytes may have come just before the cancellation.
    DWORD count = 0;
    if (::GetOverlappedResult(handle_.get(), &request, &count, TRUE) == 0)
      return ::GetLastError() == ERROR_OPERATION_ABORTED ? Received::nothing_yet : Received::closed;
    text.append(chunk.data(), count);
    return Received::message;
  }

 private:
  static bool has_begun(BOOL result) { return result != 0 || ::GetLastError() == ERROR_IO_PENDING; }

  [[nodiscard]] OVERLAPPED new_request() const {
    OVERLAPPED request{};
    request.hEvent = done_.get();
    return request;
  }

  OwnedHandle handle_;
  OwnedHandle done_{::CreateEventW(nullptr, TRUE, FALSE, nullptr)};
};

/// Ours, and one for the child to inherit. It has room for one client, so nobody else can join.
std::pair<OwnedHandle, OwnedHandle> make_pipe() {
  std::random_device random;
  const std::wstring name = LR"(\\.\pipe\cubinet-)" + std::to_wstring(::GetCurrentProcessId()) +
                            L'-' + std::to_wstring(random()) + std::to_wstring(random());
  OwnedHandle ours = own(::CreateNamedPipeW(
      name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_buffer_size, pipe_buffer_size, 0, nullptr));
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  OwnedHandle theirs =
      ours ? own(::CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inheritable,
                               OPEN_EXISTING, FILE_FLAG_OVERLAPPED, nullptr))
           : nullptr;
  if (const DWORD error = ::GetLastError(); !theirs)
    throw_system_error(error, "cannot create a pipe");
  return {std::move(ours), std::move(theirs)};
}

/// `argument` is a file's path, so it holds no quote and does not end in a backslash.
OwnedHandle spawn(const Path& program, const std::string& argument, HANDLE pipe) {
  // The child inherits this handle alone, whatever other threads are starting.
  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW startup{};
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  ::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(&pipe), sizeof pipe, nullptr, nullptr);
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = pipe;

  std::wstring command = L'"' + program.native() + L"\" \"" + widen(argument) + L'"';
  PROCESS_INFORMATION started{};
  // With no console, it has no window and gets no Ctrl-C.
  const BOOL result = ::CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, TRUE,
                                       DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, nullptr,
                                       nullptr, &startup.StartupInfo, &started);
  const DWORD error = ::GetLastError();
  ::DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (result == 0) throw_system_error(error, "cannot start " + to_text(program));
  ::CloseHandle(started.hThread);
  return OwnedHandle(started.hProcess);
}

/// Unlike `ExitProcess`, it runs no library's clean-up, which could wait for the compile.
[[noreturn]] void leave_at_once(unsigned status) {
  for (;;) ::TerminateProcess(::GetCurrentProcess(), status);
}

}  // namespace

std::uint64_t own_process_id() { return ::GetCurrentProcessId(); }

bool has_fixed_addresses() { return false; }

void unset_variable(const char* name) { ::_putenv_s(name, ""); }

struct ChildProcess::State {
  Channel<Pipe> channel;
  OwnedHandle process;
};

ChildProcess::ChildProcess(const Path& program, const std::string& argument, bool) {
  auto [ours, theirs] = make_pipe();
  state_ = std::make_unique<State>(
      State{Channel(Pipe(std::move(ours))), spawn(program, argument, theirs.get())});
}

ChildProcess::~ChildProcess() {
  ::TerminateProcess(state_->process.get(), 1);
  describe_end();
}

bool ChildProcess::send(std::string_view message) { return state_->channel.send(message); }

Received ChildProcess::receive(std::string& message, std::chrono::milliseconds patience) {
  return state_->channel.receive(message, patience);
}

std::string ChildProcess::describe_end() {
  DWORD status = 0;
  ::WaitForSingleObject(state_->process.get(), INFINITE);
  ::GetExitCodeProcess(state_->process.get(), &status);
  // A crash's status is known by its hexadecimal form.
  std::array<char, 8> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), status, 16).ptr;
  return "exit status 0x" + std::string(digits.data(), end);
}

bool ChildProcess::inherited() const { return false; }

void serve_parent(const Answer& answer, std::size_t stack_size,
                  std::chrono::milliseconds idle_limit) {
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  // A folder cannot be deleted while it is a process's current one.
  std::array<wchar_t, MAX_PATH> windows{};
  ::GetWindowsDirectoryW(windows.data(), MAX_PATH);
  ::SetCurrentDirectoryW(Path(windows.data()).root_path().c_str());

  HANDLE pipe = ::GetStdHandle(STD_INPUT_HANDLE);
  auto serve = [&] {
    Channel(Pipe(OwnedHandle(pipe))).serve(answer, idle_limit);
    leave_at_once(0);
  };
  const auto start = [](void* task) -> DWORD {
    (*static_cast<decltype(serve)*>(task))();
    return 0;
  };
  if (::CreateThread(nullptr, stack_size, start, &serve, STACK_SIZE_PARAM_IS_A_RESERVATION,
                     nullptr) == nullptr) {
    leave_at_once(1);
  }
  // The parent's end cannot be inherited, so it closes when the parent ends.
  while (::PeekNamedPipe(pipe, nullptr, 0, nullptr, nullptr, nullptr) != 0) ::Sleep(250);
  leave_at_once(0);
}

std::string serve_from_here(std::chrono::milliseconds) { return {}; }

}  // namespace cubinet::detail

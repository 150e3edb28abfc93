#include "runtime/base/platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "runtime/base/on_exit.hpp"
#include "runtime/base/platform/channel.hpp"
#include "runtime/base/platform/posix/descriptor.hpp"

namespace cubinet::detail {
namespace {

/// As `serve_from_here` makes them. The next request is not a copy's to read.
bool is_a_copy = false;

/// Unlike a pipe, it can be written without SIGPIPE.
struct Socket {
  [[nodiscard]] bool write(std::string_view bytes) const {
    return write_all(bytes, [&](const char* data, std::size_t size) {
      return ::send(descriptor.get(), data, size, MSG_NOSIGNAL);
    });
  }

  Received read(std::string& text, std::chrono::milliseconds patience) const {
    if (is_a_copy) return Received::closed;
    pollfd readable{descriptor.get(), POLLIN, 0};
    if (::poll(&readable, 1, static_cast<int>(patience.count())) <= 0) return Received::nothing_yet;
    std::array<char, 65536> chunk;
    const auto count =
        uninterrupted([&] { return ::recv(descriptor.get(), chunk.data(), chunk.size(), 0); });
    if (count <= 0) return Received::closed;
    text.append(chunk.data(), static_cast<std::size_t>(count));
    return Received::message;
  }

  Descriptor descriptor;
};

int own_personality() { return ::personality(0xffffffff); }

pid_t spawn(const Path& program, std::string argument, int socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  // A child that kept the parent's output would keep a shell pipeline waiting.
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string name = program.string();
  const std::array<char*, 3> arguments{name.data(), argument.data(), nullptr};
  // A compiler takes much memory in small steps. In huge pages, it finishes about a tenth sooner.
  // glibc reads this only as a program starts, and the user's own setting comes later and wins.
  std::string tuning =
      "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432:"
      "glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=134217728";
  std::vector<char*> variables{tuning.data()};
  for (char** each = environ; each != nullptr && *each != nullptr; ++each)
    variables.push_back(*each);
  variables.push_back(nullptr);
  pid_t id = 0;
  const int error =
      posix_spawn(&id, name.c_str(), &actions, &attributes, arguments.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_system_error("cannot start " + name, error);
  return id;
}

}  // namespace

std::uint64_t own_process_id() { return static_cast<std::uint64_t>(::getpid()); }

void unset_variable(const char* name) { ::unsetenv(name); }

bool has_fixed_addresses() {
  const int own = own_personality();
  return own != -1 && (own & ADDR_NO_RANDOMIZE) != 0;
}

struct ChildProcess::State {
  Channel<Socket> channel;
  pid_t id;
  pid_t parent = ::getpid();
};

ChildProcess::ChildProcess(const Path& program, const std::string& argument, bool fixes_addresses) {
  // It is this thread's alone, and matters only to a program that the thread starts.
  const int before = fixes_addresses ? own_personality() : -1;
  if (before != -1) ::personality(before | ADDR_NO_RANDOMIZE);
  const OnExit on_exit([before] {
    if (before != -1) ::personality(before);
  });
  std::array<int, 2> sockets{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw_system_error("cannot create a socket pair");
  }
  Channel ours(Socket{Descriptor(sockets[0])});
  const Descriptor theirs(sockets[1]);
  state_ = std::make_unique<State>(State{std::move(ours), spawn(program, argument, theirs.get())});
}

ChildProcess::~ChildProcess() {
  if (inherited() || state_->id == 0) return;
  // If the application has reaped the child, its id may belong to someone else by now.
  if (::waitpid(state_->id, nullptr, WNOHANG) != 0) return;
  ::kill(state_->id, SIGKILL);
  describe_end();
}

bool ChildProcess::send(std::string_view message) { return state_->channel.send(message); }

Received ChildProcess::receive(std::string& message, std::chrono::milliseconds patience) {
  return state_->channel.receive(message, patience);
}

std::string ChildProcess::describe_end() {
  int status = 0;
  const pid_t id = std::exchange(state_->id, 0);
  if (id == 0 || uninterrupted([&] { return ::waitpid(id, &status, 0); }) != id) return "it exited";
  if (WIFSIGNALED(status)) {
    return "signal " + std::to_string(WTERMSIG(status)) + ", " + ::strsignal(WTERMSIG(status));
  }
  return "exit status " + std::to_string(WEXITSTATUS(status));
}

bool ChildProcess::inherited() const { return state_->parent != ::getpid(); }

void serve_parent(const Answer& answer, std::size_t stack_size,
                  std::chrono::milliseconds idle_limit) {
  const pid_t parent = ::getppid();
  const rlimit no_core_dumps{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_dumps);
  if (::chdir("/") != 0) ::_exit(1);

  auto serve = [&] {
    Channel(Socket{Descriptor(STDIN_FILENO)}).serve(answer, idle_limit);
    ::_exit(0);
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_t thread{};
  const auto start = [](void* task) -> void* {
    (*static_cast<decltype(serve)*>(task))();
    return nullptr;
  };
  if (pthread_create(&thread, &attributes, start, &serve) != 0) ::_exit(1);

  // A hang-up alone is not enough: a fork of the parent may keep the socket open.
  pollfd hang_up{STDIN_FILENO, 0, 0};
  while (::poll(&hang_up, 1, 250) <= 0 && ::getppid() == parent) {
  }
  ::_exit(0);
}

std::string serve_from_here(std::chrono::milliseconds idle_limit) {
  const pid_t original = ::getpid();
  ::signal(SIGCHLD, SIG_DFL);
  Channel channel(Socket{Descriptor(::dup(STDIN_FILENO))});
  for (std::string request;;) {
    // The only other thread is `serve_parent`'s, which holds no lock.
    const pid_t copy = ::fork();
    is_a_copy = copy == 0;
    if (is_a_copy && (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != original))
      ::_exit(1);
    if (copy <= 0) return request;  // with no copy, the original answers
    int status = 0;
    uninterrupted([&] { return ::waitpid(copy, &status, 0); });
    if (WIFSIGNALED(status)) ::raise(WTERMSIG(status));
    if (status != 0 || !channel.accept(request, idle_limit)) ::_exit(WEXITSTATUS(status));
  }
}

}  // namespace cubinet::detail

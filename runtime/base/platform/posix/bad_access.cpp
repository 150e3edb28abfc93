#include "runtime/base/platform/posix/bad_access.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace cubinet::detail {
namespace {

std::atomic<void (*)()> bad_access_report = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;

struct sigaction& earlier_action(int signal) { return earlier_actions[signal]; }

void on_bad_access(int signal, siginfo_t* details, void* context) {
  bad_access_report.load()();
  const struct sigaction& earlier = earlier_action(signal);
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    ::signal(signal, SIG_DFL);
    ::raise(signal);
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, details, context);
  } else {
    earlier.sa_handler(signal);
  }
}

}  // namespace

void call_before_a_bad_access_ends_the_process(void (*report)()) {
  if (void (*none)() = nullptr; !bad_access_report.compare_exchange_strong(none, report)) return;
  struct sigaction action{};
  action.sa_sigaction = on_bad_access;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    ::sigaction(signal, &action, &earlier_action(signal));
}

}  // namespace cubinet::detail

// What host code's threads need. Only one runs at a time, and each may be stopped at a call or at
// the end of a loop, but never inside one of these.
#include <chrono>
#include <thread>

#include "runtime/host/invocation.hpp"

namespace cubinet::detail::host {
namespace {

void sleep_for(Invocation& call, std::int64_t nanoseconds) {
  // In steps, so that Ctrl-C is seen.
  constexpr std::int64_t step = 50'000'000;
  do {
    call.wait([&] {
      std::this_thread::sleep_for(std::chrono::nanoseconds(std::min(nanoseconds, step)));
    });
    call.poll();
    nanoseconds -= step;
  } while (nanoseconds > 0);
}

bool compare_exchange(Invocation&, void* object, void* expected, const void* next,
                      std::size_t size) {
  const bool is_same = std::memcmp(object, expected, size) == 0;
  std::memmove(is_same ? object : expected, is_same ? next : object, size);
  return is_same;
}

std::uint64_t thread_number(Invocation&) {
  static std::atomic<std::uint64_t> threads = 0;
  thread_local const std::uint64_t number = ++threads;
  return number;
}

}  // namespace

NativeTable thread_natives() {
  using Call = Invocation&;
  return {
      {"cubinet_yield", native<[](Call call) { sleep_for(call, 50'000); }>},
      {"cubinet_sleep", native<sleep_for>},
      {"cubinet_compare_exchange", native<compare_exchange>},
      {"cubinet_thread_number", native<thread_number>},
      {"cubinet_processors", native<[](Call) { return std::thread::hardware_concurrency(); }>},
      {"cubinet_add_sharers", native<[](Call call, int more) { call.extension.sharers += more; }>},
      {"cubinet_pin", native<[](Call, void* block) { Heap::pin(block); }>},
  };
}

}  // namespace cubinet::detail::host

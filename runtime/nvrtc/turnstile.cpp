#include "runtime/nvrtc/turnstile.hpp"

#include <condition_variable>
#include <mutex>
#include <set>

#include "runtime/base/platform/limits.hpp"
#include "runtime/base/platform/process.hpp"

namespace cubinet::detail {

struct Turnstile::State {
  std::uint64_t process = own_process_id();
  std::mutex mutex;
  std::condition_variable someone_left;
  std::set<std::uint64_t> tickets;  ///< the first `limit` are inside, and the rest wait
  std::uint64_t next_ticket = 0;
  unsigned limit = 1;
};

Turnstile::State& Turnstile::own_state() {
  State* known = state_;
  if (known != nullptr && known->process == own_process_id()) return *known;
  auto fresh = std::make_unique<State>();
  return state_.compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *known;
}

std::shared_ptr<void> Turnstile::enter(const std::function<void()>& poll) {
  State& state = own_state();
  std::uint64_t ticket = 0;
  {
    const std::lock_guard lock(state.mutex);
    if (state.tickets.empty()) state.limit = compile_limit();
    state.tickets.insert(ticket = state.next_ticket++);
  }
  std::shared_ptr<void> turn(nullptr, [&state, ticket](void*) {
    const std::lock_guard lock(state.mutex);
    state.tickets.erase(ticket);
    state.someone_left.notify_all();
  });
  const auto is_inside = [&] {
    return std::distance(state.tickets.begin(), state.tickets.find(ticket)) <
           std::int64_t{state.limit};
  };
  for (;; poll()) {
    std::unique_lock lock(state.mutex);
    if (state.someone_left.wait_for(lock, std::chrono::milliseconds(20), is_inside)) return turn;
  }
}

}  // namespace cubinet::detail

#include "runtime/load/remote_turn.hpp"

#include <thread>

namespace cubinet::detail {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

RemoteTurn::~RemoteTurn() {
  try {
    if (leased_) attempt([&] { remote_->release(slot_); });
  } catch (...) {  // NOLINT(bugprone-empty-catch): the lease expires by itself
  }
}

void RemoteTurn::attempt(const std::function<void()>& call) {
  try {
    if (remote_ != nullptr) call();
  } catch (const RemoteError& error) {
    remote_ = nullptr;
    context_.warn(error.what());
  }
}

std::optional<Entry> RemoteTurn::wait(const std::function<bool(const Entry&)>& fits,
                                      const std::function<void()>& poll) {
  std::optional<Entry> found;
  const auto look = [&] {
    for (const auto& bytes : remote_->fetch(slot_)) {
      if (auto entry = decode_entry(bytes); entry && fits(*entry)) found = std::move(entry);
    }
    return found.has_value();
  };
  attempt([&] {
    const auto deadline = Clock::now() + std::chrono::duration<double>(context_.timeout);
    // It looks once more with the lease, since the last holder may have just published.
    while (!look() && !leased_ && context_.may_compile && Clock::now() < deadline) {
      leased_ = remote_->lease(slot_);
      poll();
      if (!leased_) std::this_thread::sleep_for(100ms);
    }
  });
  return found;
}

void RemoteTurn::renew() {
  if (!leased_ || Clock::now() - renewed_ < 2s) return;
  attempt([&] { remote_->lease(slot_); });
  renewed_ = Clock::now();
}

void RemoteTurn::publish(const Entry& entry) {
  attempt([&] { remote_->publish(slot_, entry.id.key, encode_entry(entry)); });
}

}  // namespace cubinet::detail

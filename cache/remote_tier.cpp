#include "cache/remote_tier.hpp"

#include <chrono>
#include <thread>

namespace cubinet::detail {

class RemoteTier::Held final : public Lease {
 public:
  Held(RemoteTier& tier, Query query) : tier_(tier), query_(std::move(query)) {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() override {
    try {
      attempt(query_, [&] { tier_.remote_->release(query_.id.slot()); });
    } catch (...) {  // NOLINT(bugprone-empty-catch): the lease expires by itself
    }
  }

  void renew() override {
    if (std::chrono::steady_clock::now() - renewed_ < std::chrono::seconds(2)) return;
    attempt(query_, [&] { tier_.remote_->lease(query_.id.slot()); });
    renewed_ = std::chrono::steady_clock::now();
  }

 private:
  RemoteTier& tier_;
  Query query_;
  std::chrono::steady_clock::time_point renewed_ = std::chrono::steady_clock::now();
};

bool RemoteTier::attempt(const Query& query, const std::function<void()>& call) {
  try {
    call();
    return true;
  } catch (const RemoteError& error) {
    query.warn(error.what());
    return false;
  }
}

std::optional<Entry> RemoteTier::find(const Query& query) {
  Fields candidates;
  attempt(query, [&] { candidates = remote_->fetch(query.id.slot()); });
  for (auto& bytes : candidates) {
    auto entry = decode_entry(std::move(bytes));
    if (entry && entry->id == query.id_with(entry->includes)) return entry;
  }
  return std::nullopt;
}

std::unique_ptr<Lease> RemoteTier::lease(const Query& query, const Poll& poll) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(patience_);
  do {
    bool is_ours = false;
    if (!attempt(query, [&] { is_ours = remote_->lease(query.id.slot()); })) break;
    if (is_ours) return std::make_unique<Held>(*this, query);
    poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  } while (!find(query) && std::chrono::steady_clock::now() < deadline);
  return nullptr;
}

void RemoteTier::put(const Query& query, const Entry& entry) {
  attempt(query, [&] { remote_->publish(entry.id.slot(), entry.id.key, encode_entry(entry)); });
}

}  // namespace cubinet::detail

#pragma once

#include "cache/remote.hpp"
#include "cache/tier.hpp"

namespace cubinet::detail {

/// One load's dealings with the remote.
class RemoteTier final : public Tier {
 public:
  /// It waits for another machine's compile for at most `patience` seconds.
  RemoteTier(std::shared_ptr<Remote> remote, double patience)
      : remote_(std::move(remote)), patience_(patience) {}

  [[nodiscard]] std::string_view name() const override { return "the remote"; }
  std::optional<Entry> find(const Query& query) override;
  /// Gives null as soon as the holder has published.
  std::unique_ptr<Lease> lease(const Query& query, const Poll& poll) override;
  void put(const Query& query, const Entry& entry) override;

 private:
  class Held;

  /// Returns whether it succeeded.
  static bool attempt(const Query& query, const std::function<void()>& call);

  std::shared_ptr<Remote> remote_;
  double patience_;
};

}  // namespace cubinet::detail

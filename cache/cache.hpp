// The tiers that one load uses, as one cache.
#pragma once

#include "cache/bundle_tier.hpp"
#include "cache/remote_tier.hpp"
#include "cache/store_tier.hpp"

namespace cubinet::detail {

struct Cache {
  struct Found {
    Entry entry;
    std::string_view tier;
    std::size_t distance;  ///< that tier's place in the order below
  };

  /// The entry or, if no tier has it, the leases under which to compile it.
  struct Turn {
    void renew() const;

    std::optional<Found> found;
    std::vector<std::unique_ptr<Lease>> leases;
  };

  /// Looks only on this machine, so it never waits.
  [[nodiscard]] std::optional<Found> find_nearby(const Query& query) const;
  /// Looks everywhere. What the remote has is put in the store.
  [[nodiscard]] std::optional<Found> find(const Query& query) const;
  /// The same, but waits for whoever is compiling the entry already.
  [[nodiscard]] Turn lease(const Query& query, const Tier::Poll& poll) const;
  void put(const Query& query, const Entry& entry) const;

  // In the order in which they are searched. Any may be null.
  std::shared_ptr<BundleTier> bundles;
  std::shared_ptr<StoreTier> store;
  std::shared_ptr<RemoteTier> remote;
};

}  // namespace cubinet::detail

#include "cache/cache.hpp"

#include <algorithm>
#include <array>

namespace cubinet::detail {
namespace {

std::array<Tier*, 3> tiers_of(const Cache& cache) {
  return {cache.bundles.get(), cache.store.get(), cache.remote.get()};
}

std::optional<Cache::Found> find_in(Tier* tier, const Cache& cache, const Query& query) {
  auto entry = tier != nullptr ? tier->find(query) : std::nullopt;
  if (!entry) return std::nullopt;
  if (tier == cache.remote.get() && cache.store) cache.store->put(query, *entry);
  const auto tiers = tiers_of(cache);
  return Cache::Found{std::move(*entry), tier->name(),
                      static_cast<std::size_t>(std::ranges::find(tiers, tier) - tiers.begin())};
}

}  // namespace

void Cache::Turn::renew() const {
  for (const auto& lease : leases) lease->renew();
}

std::optional<Cache::Found> Cache::find_nearby(const Query& query) const {
  auto found = find_in(bundles.get(), *this, query);
  return found ? std::move(found) : find_in(store.get(), *this, query);
}

std::optional<Cache::Found> Cache::find(const Query& query) const {
  auto found = find_nearby(query);
  return found ? std::move(found) : find_in(remote.get(), *this, query);
}

Cache::Turn Cache::lease(const Query& query, const Tier::Poll& poll) const {
  Turn turn;
  const auto stay_alive = [&] {
    turn.renew();
    poll();
  };
  for (Tier* tier : tiers_of(*this)) {
    turn.found = find_in(tier, *this, query);
    if (turn.found) break;
    if (tier == nullptr) continue;
    if (auto lease = tier->lease(query, stay_alive)) turn.leases.push_back(std::move(lease));
    // The last holder may have just put it there.
    turn.found = find_in(tier, *this, query);
    if (turn.found) break;
  }
  return turn;
}

void Cache::put(const Query& query, const Entry& entry) const {
  for (Tier* tier : tiers_of(*this)) {
    if (tier != nullptr) tier->put(query, entry);
  }
}

}  // namespace cubinet::detail

#pragma once

#include "cache/store.hpp"
#include "cache/tier.hpp"

namespace cubinet::detail {

struct StoreTier final : Tier {
  [[nodiscard]] std::string_view name() const override { return "the store"; }
  std::optional<Entry> find(const Query& query) override;
  std::unique_ptr<Lease> lease(const Query& query, const Poll& poll) override;
  void put(const Query& query, const Entry& entry) override;

  // A bundle needs no store, so the lack of one is told only when there is something to put.
  std::optional<Store> store;
  std::string why_no_store;
};

}  // namespace cubinet::detail

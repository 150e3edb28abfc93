#pragma once

#include "cache/bundle.hpp"
#include "cache/tier.hpp"

namespace cubinet::detail {

/// The bundles that a load may use, of which the first that has an entry serves it.
class BundleTier final : public Tier {
 public:
  using Bundles = std::vector<std::pair<Path, std::shared_ptr<const Bundle>>>;

  explicit BundleTier(Bundles bundles) : bundles_(std::move(bundles)) {}

  [[nodiscard]] std::string_view name() const override { return "a bundle"; }
  std::optional<Entry> find(const Query& query) override;

  /// Those of the entries that would answer the query if it named their builder, each once.
  [[nodiscard]] Fields builders_for(const Query& query) const;
  /// The entries whose label starts with `prefix`, but for damaged ones.
  [[nodiscard]] std::vector<Entry> labelled(const std::string& prefix) const;
  [[nodiscard]] const Bundles& bundles() const { return bundles_; }

 private:
  Bundles bundles_;
};

/// A warning.
std::string unusable_bundle(const Path& path, const BundleError& error);

}  // namespace cubinet::detail

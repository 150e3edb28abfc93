#include "cache/bundle_tier.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

bool fits_but_for_its_builder(const Entry& outline, const Query& query) {
  return outline.id.lookup == query.id.lookup && query.accepts_target(outline.id.target) &&
         outline.id.key == query.key_with(outline.includes);
}

}  // namespace

std::optional<Entry> BundleTier::find(const Query& query) {
  for (const auto& [path, bundle] : bundles_) {
    for (const Bundle::Item& item : bundle->items()) {
      if (item.outline.id.builder != query.id.builder ||
          !fits_but_for_its_builder(item.outline, query))
        continue;
      try {
        return bundle->read(item);
      } catch (const BundleError& error) {
        query.warn(unusable_bundle(path, error));
      }
    }
  }
  return std::nullopt;
}

Fields BundleTier::builders_for(const Query& query) const {
  Fields builders;
  for (const auto& [path, bundle] : bundles_) {
    for (const Bundle::Item& item : bundle->items()) {
      if (fits_but_for_its_builder(item.outline, query) &&
          std::ranges::count(builders, item.outline.id.builder) == 0)
        builders.push_back(item.outline.id.builder);
    }
  }
  return builders;
}

std::vector<Entry> BundleTier::labelled(const std::string& prefix) const {
  std::vector<Entry> entries;
  for (const auto& [path, bundle] : bundles_) {
    for (const Bundle::Item& item : bundle->items()) {
      try {
        if (item.outline.label.starts_with(prefix)) entries.push_back(bundle->read(item));
      } catch (const BundleError&) {  // NOLINT(bugprone-empty-catch): a load that needs it warns
      }
    }
  }
  return entries;
}

std::string unusable_bundle(const Path& path, const BundleError& error) {
  return concat(
      "the bundle ", to_text(path), ' ', error.what(),
      ". Check its path in CUBINET_BUNDLES or add_bundle, or make it again with cubinet prewarm.");
}

}  // namespace cubinet::detail

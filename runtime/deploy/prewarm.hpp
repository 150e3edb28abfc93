// Compiles a manifest's loads ahead of time.
#pragma once

#include "runtime/deploy/manifest.hpp"

namespace cubinet::detail {

struct PrewarmRules {
  bool keeps_entries = false;
  bool only_recorded = false;  ///< of a large extension's kernels
  /// Nothing is compiled or kept, and the contexts' bundles must have it all. A large extension
  /// needs the kernels that its load lists, or else all.
  bool only_checks = false;
};

struct Prewarmed {
  std::size_t compiled = 0;  ///< this and the next count passes
  std::size_t cached = 0;
  std::vector<std::string> failures;  ///< one for each load and target that failed
  std::vector<Entry> entries;         ///< only if they were asked for
};

/// `contexts` has one for each target. Carries out the plan of every load side by side, links it,
/// and goes on past a failure. It shows its progress.
Prewarmed prewarm(const std::vector<LoadContext>& contexts, const std::vector<Request>& loads,
                  const PrewarmRules& rules);

}  // namespace cubinet::detail

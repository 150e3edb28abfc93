// Keeps what `autotune` has found, as an entry of the cache (docs/cache.md).
#pragma once

#include "runtime/load/kernels.hpp"

namespace cubinet::detail {

/// The winner, from a bundle, the store or the remote.
std::optional<std::string> find_winner(const LoadContext& context, const KernelSources& sources,
                                       const std::string& subject);

/// Puts the entry in the cache, and returns it.
Entry keep_winner(const LoadContext& context, const KernelSources& sources, const Tuned& tuned);

}  // namespace cubinet::detail

// How much of the machine this process may use.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

struct Allowance {
  unsigned cores = UINT32_MAX;
  std::uint64_t free_memory = UINT64_MAX;  ///< in bytes, counting caches that can be dropped
};

/// Those that this process may not use are counted too.
unsigned installed_cores();

/// What the affinity mask, the container and the machine's memory leave, at this moment.
Allowance allowance();

/// The part of that which Linux tells in `proc` and in the control groups, both under `root`.
Allowance read_linux_limits(const Path& root);

/// `MAX_JOBS`. As in torch, what is not a positive number counts as unset.
std::optional<unsigned> jobs_setting();

/// The most compiles at once: `MAX_JOBS`, or else as many as the allowance has room for.
unsigned compile_limit();

/// The cores that one compile may keep busy, or nothing if it may use the whole machine.
std::optional<unsigned> cores_per_compile();

/// Keeps this thread, and those that it starts, on its present core while the result lives.
std::shared_ptr<void> stay_on_this_core();

}  // namespace cubinet::detail

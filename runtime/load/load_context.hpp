#pragma once

#include "cache/cache.hpp"
#include "runtime/compile/compile_context.hpp"
#include "runtime/load/progress.hpp"

namespace cubinet::detail {

/// The compiler and the cache, as the settings of one load have them.
struct LoadContext : CompileContext {
  Cache cache;
  /// A bundle needs no toolchain, so the lack of one is reported only when it matters.
  std::string why_no_toolchain;
  bool is_compiling_forbidden = false;  ///< by `CUBINET_COMPILE=never`
  bool stops_at_a_gap = false;          ///< since torch's own headers are tried next
  std::optional<int> driver_major;
  std::vector<Path> package_dirs;  ///< as in `Settings`
  StatusLine::Write write_status = write_to_a_terminal;
  Progress* progress = nullptr;  ///< set while someone shows it

  /// The name of this cubinet with this toolchain, in an entry's id. Empty if there is none.
  [[nodiscard]] std::string own_builder() const;
  /// A driver cannot load a cubin from a later major release of CUDA.
  [[nodiscard]] bool driver_can_load(const std::string& builder) const;
};

/// Calls `build` with a context whose `poll` shows its progress, unless that is being shown
/// already.
void with_progress(const LoadContext& context,
                   const std::function<void(const LoadContext&)>& build);

/// Whether that builder is this cubinet, with whatever NVRTC. No other's host code is ever run,
/// since it would keep the faults of the release that compiled it.
bool is_this_cubinet(const std::string& builder);

/// The major release of the NVRTC in a builder's name.
int cuda_release_of(const std::string& builder);

}  // namespace cubinet::detail

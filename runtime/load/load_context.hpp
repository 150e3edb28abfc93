#pragma once

#include "cache/cache.hpp"
#include "runtime/compile/compile_context.hpp"

namespace cubinet::detail {

/// The compiler and the cache, as the settings of one load have them.
struct LoadContext : CompileContext {
  Cache cache;
  /// A bundle needs no toolchain, so the lack of one is reported only when it matters.
  std::string why_no_toolchain;
  bool is_compiling_forbidden = false;  ///< by `CUBINET_COMPILE=never`
  std::optional<int> driver_major;

  /// The name of this cubinet with this toolchain, in an entry's id. Empty if there is none.
  [[nodiscard]] std::string own_builder() const;
  /// A driver cannot load a cubin from a later major release of CUDA.
  [[nodiscard]] bool driver_can_load(const std::string& builder) const;
};

/// The major release of the NVRTC in a builder's name.
int cuda_release_of(const std::string& builder);

}  // namespace cubinet::detail

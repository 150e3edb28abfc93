// From an extension's request to code that is ready to link.
#pragma once

#include "runtime/host/extension.hpp"
#include "runtime/load/engine.hpp"
#include "runtime/load/extension_kernels.hpp"
#include "runtime/load/revisions.hpp"

namespace cubinet::detail {

struct LoadedExtension {
  host::ExtensionCode code;
  std::string digest;  ///< equal for equal loads
  bool from_cache = true;
  ReadSources sources;
  Fields exports;  ///< its C functions
  std::shared_ptr<const ExtensionKernels> kernels;
};

struct LoadRules {
  std::optional<int> device;  ///< the GPU to compile for, if not the thread's current one
  bool spare_cuda = false;    ///< CUDA is not initialised
  bool all_kernels = false;   ///< as with `CUBINET_KERNELS=all`
  bool may_compile = true;
  bool needs_a_target = false;  ///< even if it has no CUDA source
};

LoadedExtension load_extension(const std::shared_ptr<Engine>& engine,
                               const ExtensionRequest& request, const Settings& settings,
                               const LoadRules& rules);

/// All but its `device_side`.
host::ExtensionCode take_host_code(const Plan& plan, Products& products);

/// The bytes of an ordinary shared library, from C and C++ that use at most Python's headers.
std::string build_library(Engine& engine, const ExtensionRequest& request,
                          const Settings& settings);

}  // namespace cubinet::detail

// From an extension's request to code that is ready to link.
#pragma once

#include "runtime/host/extension.hpp"
#include "runtime/load/engine.hpp"
#include "runtime/load/revisions.hpp"

namespace cubinet::detail {

struct LoadedExtension {
  host::ExtensionCode code;
  std::string digest;  ///< equal for equal loads
  bool from_cache = true;
  ReadSources sources;
};

struct LoadRules {
  std::optional<int> device;  ///< the GPU to compile for, if not the thread's current one
  bool spare_cuda = false;    ///< CUDA is not initialised
  bool all_kernels = false;   ///< as with `CUBINET_KERNELS=all`
};

LoadedExtension load_extension(const std::shared_ptr<Engine>& engine,
                               const ExtensionRequest& request, const Settings& settings,
                               const LoadRules& rules);

}  // namespace cubinet::detail

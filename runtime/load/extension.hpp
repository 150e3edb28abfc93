// From an extension's request to code that is ready to link.
#pragma once

#include "runtime/host/extension.hpp"
#include "runtime/load/engine.hpp"

namespace cubinet::detail {

struct LoadedExtension {
  host::ExtensionCode code;
  std::string digest;  ///< equal for equal loads
  bool from_cache = true;
};

/// `device` is the GPU to compile for, if not the thread's current one. With `spare_cuda`, CUDA is
/// not initialised.
LoadedExtension load_extension(const std::shared_ptr<Engine>& engine,
                               const ExtensionRequest& request, const Settings& settings,
                               std::optional<int> device, bool spare_cuda = false);

/// Throws what a load of these products would when it links, but for an operator that its
/// framework lacks.
void check_link(const LoadContext& context, const Plan& plan, Products products);

}  // namespace cubinet::detail

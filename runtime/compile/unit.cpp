#include "runtime/compile/unit.hpp"

#include "runtime/base/text.hpp"
#include "runtime/headers/cuda_headers.hpp"

namespace cubinet::detail {

std::string Unit::virtual_target(Target gpu) const {
  std::string chosen = flags.targets.virtual_target_for(gpu);
  const auto has = [&](std::string_view word) {
    return contains(flags.search.definitions, word) || tree.mentions(word);
  };
  constexpr auto tests = std::to_array<std::string_view>(
      {"__CUDA_ARCH", "NV_IS_EXACTLY", "NV_PROVIDES", "NV_HAS_FEATURE", "PTX_ARCH", "nv::target"});
  const bool can_tell =
      !chosen.empty() &&
      (tree.has_macro_includes() || std::ranges::any_of(tests, has) || has_device_wide_cub(tree));
  return can_tell ? chosen : "";
}

}  // namespace cubinet::detail

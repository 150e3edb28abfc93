// Settings that come from variables. A bad value throws `ArgumentError`.
#pragma once

#include <cubinet/cubinet.hpp>

#include "cache/store.hpp"
#include "runtime/nvrtc/target.hpp"

namespace cubinet::detail {

/// `given`, or else the variable's value, made absolute. It may be empty.
Path path_setting(const Path& given, const char* variable);

double timeout_setting(const Settings& settings);
bool may_compile_setting();
bool all_kernels_setting();
/// Which of torch's headers an extension may have.
enum class Headers : std::uint8_t { either, stand_ins, torch, torch_strictly };
Headers headers_setting();
std::vector<Path> bundles_setting();
/// Those of `TORCH_CUDA_ARCH_LIST`, in its order.
std::vector<Target> targets_for_torch();

/// Nothing, with the reason in `why_not`, if the user has no folder to trust.
std::optional<Store> store_setting(const Settings& settings, std::string& why_not);

/// Such as `2G` or `500 MB`, in powers of 1024. `origin` names it in an error.
std::uint64_t read_size(const std::string& text, std::string_view origin);

}  // namespace cubinet::detail

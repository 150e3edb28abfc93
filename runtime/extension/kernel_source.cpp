#include "runtime/extension/kernel_source.hpp"

#include "runtime/base/text.hpp"
#include "runtime/extension/clang_source.hpp"
#include "runtime/extension/host_object.hpp"
#include "runtime/headers/stand_ins.hpp"

namespace cubinet::detail {
namespace {

constexpr const char* no_header = "cubinet/nothing.h";

/// How a header's name starts, and how the words start of a kernel that needs it.
constexpr auto costly_headers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cub/", "cub:: CUB_"},
    {"thrust/", "thrust:: THRUST_"},
    {"cuda.h", "CU_ CUtensor CUdevice CUresult cuuint"},
    {"cublas", "cublas CUBLAS"},
    {"cudnn", "cudnn CUDNN"},
    {"cufft", "cufft CUFFT"},
    {"curand", "curand CURAND"},
    {"cusolver", "cusolver CUSOLVER"},
    {"cusparse", "cusparse CUSPARSE"},
});

class IncludeChoice {
 public:
  IncludeChoice(const Toolchain& toolchain, const Cut& cut, bool keeps_all)
      : toolchain_(toolchain), words_(cut.words), keeps_all_(keeps_all) {}

  /// What NVRTC reads for a header that is not the user's.
  [[nodiscard]] std::string header_for(const std::string& name) const {
    const auto stand_in = stand_in_for(name);
    if (!stand_in && !name.starts_with("cubinet/") && !is_cudas(name)) return no_header;
    if (keeps_all_) return name;
    if (framework_stand_in(name)) return for_a_framework(name, *stand_in);
    if (stand_in && stand_in->starts_with("std/") && !has_any("std::")) return no_header;
    for (const auto& [header, starts] : costly_headers) {
      if (name.starts_with(header) && !has_any(starts)) return with_halves_if_named();
    }
    return name;
  }

 private:
  [[nodiscard]] bool is_cudas(const std::string& name) const {
    return std::ranges::any_of(toolchain_.include_dirs, [&](const Path& folder) {
      return is_file(folder / to_path(name)) || is_file(folder / to_path(lower_case(name)));
    });
  }

  /// Whether a word starts with one of these, and is not one of the exceptions.
  [[nodiscard]] bool has_any(std::string_view starts,
                             std::initializer_list<std::string_view> but = {}) const {
    for (const auto start : split(starts, ' ')) {
      for (auto word = words_.lower_bound(start); word != words_.end() && word->starts_with(start);
           ++word) {
        if (!is_one_of(*word, but)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::string with_halves_if_named() const {
    if (has_any("__nv_bfloat nv_bfloat __bfloat __float2bfloat")) return "cuda_bf16.h";
    return has_any("__half half __float2half") ? "cuda_fp16.h" : no_header;
  }

  /// Most kernels need at most its two small reals.
  [[nodiscard]] std::string for_a_framework(const std::string& name,
                                            std::string_view stand_in) const {
    const auto small_reals = {std::string_view("at::Half"),
                              {"at::BFloat16"},
                              {"c10::Half"},
                              {"c10::BFloat16"},
                              {"torch::Half"},
                              {"torch::BFloat16"}};
    const bool needs_more =
        has_any("at:: c10:: torch:: paddle:: phi:: C10_ TORCH_ AT_ THC PD_ CUDA_KERNEL_ASSERT",
                small_reals) ||
        has_any("std::", {"std::min", "std::max", "std::numeric_limits", "std::is_same",
                          "std::is_same_v", "std::size_t"}) ||
        (stand_in == "torch/atomics.h" && has_any("atomicAdd gpuAtomic WARP_")) ||
        is_one_of(stand_in, {"torch/warp.h", "torch/block_reduce.h", "torch/kernel_loop.h"});
    if (needs_more) return name;
    return has_any("at:: c10:: torch::") ? "c10/util/Half.h" : with_halves_if_named();
  }

  const Toolchain& toolchain_;
  const std::set<std::string, std::less<>>& words_;
  bool keeps_all_;
};

}  // namespace

Unit cut_unit(const Unit& unit, const Toolchain& toolchain, const Outline& outline,
              const std::vector<const DeviceEntity*>& wanted, CutLevel level) {
  CutRequest request{files_to_cut(unit.tree), {}, {}, unit.flags.all_definitions(), level.reach};
  for (const DeviceEntity* each : wanted) {
    request.kernels.insert(each->identifier);
    request.expressions += each->expression + '\n';
  }
  const Cut cut = cut_source(unit.tree, outline, request);
  const IncludeChoice choice(toolchain, cut, level.keeps_every_include);
  Unit smaller = unit;
  smaller.tree.revise(cut.texts, [&](std::size_t file, Include& include) {
    if (include.name.empty()) return;
    if (cut.lost_includes.contains({file, include.offset})) {
      include.name = no_header;
      include.file.reset();
      include.is_loose = false;
    } else if (!include.file && !include.is_probe) {
      include.name = choice.header_for(include.name);
    }
  });
  return smaller;
}

}  // namespace cubinet::detail

// The targets that nvcc's flags list. They decide a kernel's `__CUDA_ARCH__`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/nvrtc/target.hpp"

namespace cubinet::detail {

class ListedTargets {
 public:
  /// `flag` is `gencode`, `arch` or `code`.
  void add(std::string_view flag, std::string_view value);

  /// The *virtual target*, such as `80` or `120f`, whose code the driver would take from nvcc's
  /// build for that GPU. Empty if that is the GPU's own, or if none would serve it.
  [[nodiscard]] std::string virtual_target_for(Target gpu) const;

 private:
  /// Names such as `compute_80` and `sm_86`.
  struct Generated {
    std::string arch;
    std::vector<std::string> codes;
  };

  std::vector<Generated> generated_;
  Generated plain_;  ///< from `-arch` and `-code`
};

}  // namespace cubinet::detail

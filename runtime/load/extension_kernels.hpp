// An extension's kernels, for someone who wants to look at their code.
#pragma once

#include "runtime/load/plan.hpp"

namespace cubinet::detail {

class ExtensionKernels {
 public:
  struct Listed {
    std::string name;
    std::string signature;  ///< its name, with its parameters
    std::string file_name;
    std::size_t file;
    std::string symbol;
  };
  struct Code {
    std::string cubin;
    std::string ptx;
    std::string symbol;  ///< in those
    int registers = 0;
    std::optional<int> spill_bytes{};  ///< only NVRTC reports them
  };

  ExtensionKernels(LoadContext context, std::vector<Plan::File> files)
      : context_(std::move(context)), files_(std::move(files)) {}

  [[nodiscard]] std::vector<Listed> list() const;
  /// A load keeps no PTX, so this compiles the kernel by itself, once.
  [[nodiscard]] Code code_of(std::size_t file, const std::string& symbol) const;

 private:
  [[nodiscard]] Plan plan_for(std::size_t file) const;

  LoadContext context_;
  std::vector<Plan::File> files_;
};

}  // namespace cubinet::detail

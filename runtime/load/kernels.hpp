// A load of a kernel or a module.
#pragma once

#include "runtime/load/loaded_module.hpp"

namespace cubinet::detail {

enum class Use : std::uint8_t {
  shared,  ///< equal loads share their variables
  own,
  trial  ///< like `own`, but it is not recorded, and leaves the GPU when it is dropped
};

/// Reads the sources once, so that they can be looked at before any load.
class KernelSources {
 public:
  /// Loads that share `shelf` see the same text, whatever is edited between them.
  explicit KernelSources(KernelRequest request,
                         const std::shared_ptr<FileShelf>& shelf = std::make_shared<FileShelf>());

  [[nodiscard]] const KernelRequest& request() const { return request_; }
  /// Empty for a cubin.
  [[nodiscard]] const std::vector<Plan::File>& files() const { return files_; }

  /// `device` is the GPU to compile for, if not the thread's current one.
  [[nodiscard]] std::shared_ptr<LoadedModule> load(const std::shared_ptr<Engine>& engine,
                                                   const Settings& settings,
                                                   std::optional<int> device, Use use) const;

 private:
  [[nodiscard]] DeviceCode read_cubin(Target target) const;

  KernelRequest request_;
  std::vector<Plan::File> files_;
};

}  // namespace cubinet::detail

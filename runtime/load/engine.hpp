// The state behind a `Runtime`: toolchains, workers, the driver and the counters.
#pragma once

#include <atomic>
#include <cubinet/cubinet.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "runtime/driver/address_tables.hpp"
#include "runtime/driver/device_module.hpp"
#include "runtime/load/plan.hpp"

namespace cubinet::detail {

struct Choice {
  Target target;
  bool follows_device;  ///< it was detected, not named
};

class Engine {
 public:
  /// What the layers above this one supply.
  struct Services {
    std::shared_ptr<Remote> remote;  ///< used while `CUBINET_REMOTE` is set; it may be null
    std::function<void(const Request&, const LoadContext&)> record;  ///< told of each load
    StatusLine::Write write_status;
  };

  explicit Engine(Services services) : services_(std::move(services)) {}

  /// Starts CUDA on first use. Throws `NoDeviceError`.
  const Driver& driver() {
    const Driver* ready = ready_driver_.load(std::memory_order_acquire);
    return ready != nullptr ? *ready : start_driver();
  }

  bool has_a_gpu();

  /// The target in the settings or in `CUBINET_ARCH`, or else that of `device` or the current GPU.
  /// With no GPU, it is the last of `TORCH_CUDA_ARCH_LIST`.
  /// With `spare_cuda`, CUDA is not initialised to find out, so the process may still fork.
  Choice choose_target(const Settings& settings, std::optional<int> device,
                       bool spare_cuda = false);
  std::shared_ptr<const Toolchain> toolchain(const Settings& settings, Target target = {});
  Target target_of(int device) { return {driver().device(device).capability}; }

  /// Later loads look in it too, after those of `CUBINET_BUNDLES`.
  void add_bundle(const Path& file);
  AddressTables& address_tables() { return address_tables_; }

  /// Fills in what `settings` leaves open. The result refers to this engine.
  LoadContext context(const Settings& settings, Target target);

  /// Loads a cubin. With `shared`, equal cubins are loaded only once for each home.
  std::shared_ptr<DeviceModule> load(const std::string& cubin, const Context& context, bool shared);

  /// Obtains the plan's artifacts, and counts that as one load.
  Products carry_out(const LoadContext& context, const Plan& plan);
  void count_load(const Products& products);
  void record(const Request& request, const LoadContext& context) const {
    services_.record(request, context);
  }

  /// For one at a kernel's first launch, or by another compiler.
  void count_compile() { ++compiles_; }
  [[nodiscard]] Stats stats() const;

 private:
  const Driver& start_driver();
  std::vector<Path> bundle_files();
  std::shared_ptr<const Bundle> open_bundle(const Path& path);
  /// Each different warning is given once.
  bool is_new_warning(const std::string& warning);

  Services services_;
  WorkerPool workers_;
  AddressTables address_tables_;
  std::atomic<const Driver*> ready_driver_ = nullptr;
  std::atomic<std::uint64_t> compiles_ = 0;
  std::array<std::atomic<std::uint64_t>, 3> hits_{};  ///< of each tier

  std::mutex mutex_;
  std::unique_ptr<Driver> driver_;
  std::map<ToolchainQuery, std::shared_ptr<const Toolchain>> toolchains_;
  std::map<std::pair<std::string, Home>, std::shared_ptr<DeviceModule>> modules_;
  std::map<Path, std::pair<std::filesystem::file_time_type, std::shared_ptr<const Bundle>>>
      bundles_;
  std::vector<Path> added_bundles_;
  std::set<std::string> warnings_;
};

void warn_of_unknown_flags(const Settings& settings, const Plan& plan);

}  // namespace cubinet::detail

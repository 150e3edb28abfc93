// The kernels of a `DeferredFile` on their way to each GPU that runs them.
#pragma once

#include "runtime/load/deferred_file.hpp"
#include "runtime/load/loaded_module.hpp"

namespace cubinet::detail {

/// No lock is held while anything compiles, so one kernel never waits for another.
class DeferredModule final : public DeviceSymbols {
 public:
  /// With `follows_device`, a GPU of another architecture than the context's gets its own code.
  DeferredModule(std::shared_ptr<Engine> engine, Settings settings, bool follows_device,
                 const LoadContext& context, Plan::File file, const Entry& host);

  const DeviceFunction& function(const Context& context, std::string symbol,
                                 const std::string& name, std::size_t) override {
    DeviceModule& module = with(context, symbol);
    return module.function(symbol, name);
  }
  cuda::Address address(const Context& context, std::string symbol, std::size_t) override {
    const DeviceModule& module = with(context, symbol);
    return module.variable(symbol);
  }

 private:
  struct Part {
    DeviceCode code;
    std::map<std::pair<Home, std::size_t>, std::shared_ptr<DeviceModule>>
        loaded{};  ///< by home and group
  };

  /// `symbol` becomes the name that it has there.
  DeviceModule& with(const Context& context, std::string& symbol);
  Part& part_with(const DeferredFile& file, const std::string& symbol);
  const DeferredFile& file_for(int device);

  std::shared_ptr<Engine> engine_;
  Settings settings_;
  bool follows_device_;
  Plan::File source_;
  DeferredFile first_;

  std::mutex mutex_;
  std::map<std::string, DeferredFile> other_targets_;
  std::map<std::pair<const DeferredFile*, Fields>, Part> parts_;  ///< by their kinds
  /// A kernel stays where it was first found, since its attributes may have been set there.
  std::map<std::pair<const DeferredFile*, std::string>, Part*> holders_;
};

}  // namespace cubinet::detail

// Code that is loaded in one context. It stays there, since a CUDA graph may still refer to it.
#pragma once

#include <atomic>
#include <cubinet/launch.hpp>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "runtime/driver/driver.hpp"

namespace cubinet::detail {

/// A grid or a block that no kernel may have.
struct ShapeError : LaunchError {
  using LaunchError::LaunchError;
};

class DeviceFunction {
 public:
  /// A context of `home` must be current.
  DeviceFunction(const Driver& driver, Home home, cuda::Handle handle, std::string name);

  /// Throws `LaunchError`, naming the limit, for a shape that the device cannot run.
  /// An empty grid does nothing. `context` must be one of its home's.
  void launch(const Context& context, const Launch& shape, void** arguments,
              std::span<cuda::LaunchAttribute> given = {}) const;

  /// Throws for a launch that cubinet would carry out and CUDA's runtime would not.
  void check_strictly(const Launch& shape) const;
  /// How many such blocks one multiprocessor can hold at once.
  [[nodiscard]] int occupancy(const Context& context, Dim3 block, std::int64_t shared_mem) const;

  [[nodiscard]] Home home() const { return home_; }
  [[nodiscard]] int max_threads() const { return max_threads_; }
  [[nodiscard]] cuda::Handle handle() const { return handle_; }
  [[nodiscard]] cuda::Result set_attribute(int attribute, int value) const;

 private:
  void check_shape(const Launch& shape) const;
  void allow(int attribute, int value) const;
  void allow_shared_mem(std::int64_t bytes) const;
  template <class Kind = LaunchError>
  [[noreturn]] void refuse(const std::string& cause) const;

  const Driver& driver_;
  const Device& device_;
  Home home_;
  cuda::Handle handle_;
  std::string name_;
  int max_threads_ = 0;
  int registers_ = 0;
  int static_shared_mem_ = 0;
  mutable std::atomic<int> allowed_shared_mem_ = 0;
};

class DeviceModule {
 public:
  DeviceModule(const Driver& driver, const Context& context, const std::string& cubin);

  /// `name` is for messages.
  const DeviceFunction& function(const std::string& symbol, const std::string& name);
  [[nodiscard]] cuda::Address variable(const std::string& symbol) const;
  /// Only for code that no graph can have captured.
  void unload() const noexcept;

 private:
  const Driver& driver_;
  Context context_;
  cuda::Handle handle_ = nullptr;
  std::mutex mutex_;
  std::map<std::string, DeviceFunction> functions_;
};

}  // namespace cubinet::detail

#pragma once

#include <atomic>
#include <cubinet/errors.hpp>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/platform/libraries.hpp"
#include "runtime/driver/context.hpp"
#include "runtime/driver/driver_api.hpp"

namespace cubinet::detail {

struct DriverError : LaunchError {
  DriverError(const std::string& message, cuda::Result code) : LaunchError(message), result(code) {}
  cuda::Result result;
};

/// There is no code for a GPU. Host code never gets it as a status, which it could ignore.
struct NoCodeError : LaunchError {
  using LaunchError::LaunchError;
};

struct Device {
  int handle = 0;
  int capability = 0;
  int max_shared_mem = 0;
  std::array<int, 3> max_block{};
  std::array<int, 3> max_grid{};
  mutable std::atomic<cuda::Handle> context = nullptr;  ///< the primary one, made on first use
};

/// Memory that a GPU can reach.
struct Location {
  cuda::Address address;      ///< as a kernel must be given it
  std::optional<int> device;  ///< nothing for pinned host memory
};

/// libcuda, initialised, with at least one GPU.
class Driver {
 public:
  /// Throws `NoDeviceError`.
  Driver();

  /// The CUDA version of the installed driver, such as 12080, found without initialising it.
  static std::optional<int> installed_version();
  static std::optional<int> installed_major() {
    const auto version = installed_version();
    return version ? std::optional(*version / 1000) : std::nullopt;
  }

  /// Whether anything in this process has initialised CUDA.
  static bool has_started();

  [[nodiscard]] const cuda::Api& api() const { return api_; }
  /// Calls a function that is too rarely needed to be in `api`.
  template <class... Arguments>
  cuda::Result call(const char* symbol, Arguments... arguments) const {
    cuda::Result (*function)(Arguments...) = nullptr;
    return library_.bind(function, symbol) ? function(arguments...) : cuda::not_supported;
  }
  [[nodiscard]] int device_count() const { return static_cast<int>(devices_.size()); }
  [[nodiscard]] const Device& device(int ordinal) const;
  /// Makes it, if there is none.
  [[nodiscard]] cuda::Handle primary_context(int ordinal) const;
  [[nodiscard]] bool has_primary_context(int ordinal) const;
  /// The stream's context or, for a default stream, the thread's. If that is not one of this GPU's,
  /// the primary one.
  [[nodiscard]] Context context_for(int ordinal, cuda::Handle stream = nullptr) const;

  /// That of the thread's context, or 0 if it has none.
  [[nodiscard]] int current_device() const;
  /// Nothing for the default streams, which exist on every device.
  [[nodiscard]] std::optional<int> device_of_stream(cuda::Handle stream) const;
  /// Whether work on the stream goes into a CUDA graph. Its context must be current.
  [[nodiscard]] bool is_capturing(cuda::Handle stream) const {
    int status = 0;
    call("cuStreamIsCapturing", stream, &status);
    return status != 0;
  }
  [[nodiscard]] std::string device_name(int ordinal) const {
    std::array<char, 256> name{};
    check(call("cuDeviceGetName", name.data(), int{name.size()}, device(ordinal).handle),
          "ask for the GPU's name");
    return name.data();
  }
  /// Nothing for pageable host memory.
  [[nodiscard]] std::optional<Location> locate(const void* pointer) const;

  /// Such as `out of memory (CUDA_ERROR_OUT_OF_MEMORY)`.
  [[nodiscard]] std::string explain(cuda::Result result) const;
  /// Throws `DriverError`, saying that we could not do `what`.
  void check(cuda::Result result, std::string_view what) const {
    if (result != cuda::success) [[unlikely]]
      fail(result, what);
  }

 private:
  [[nodiscard]] int device_of(cuda::Handle context) const;
  [[nodiscard]] cuda::Handle context_of(cuda::Handle stream) const;
  [[nodiscard]] bool shares_with_primary(int ordinal, cuda::Handle context,
                                         cuda::Handle stream) const;
  [[noreturn]] void fail(cuda::Result result, std::string_view what) const;

  SharedLibrary library_;
  cuda::Api api_;
  std::deque<Device> devices_;
};

/// Makes a context current, and then puts back what the thread had, which may be none.
class ContextScope {
 public:
  ContextScope(const Driver& driver, const Context& context) : api_(driver.api()) {
    if (context.is_current) return;
    api_.current_context(&previous_);
    changed_ = previous_ != context.handle;
    if (changed_) driver.check(api_.set_context(context.handle), "select the GPU");
  }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    if (changed_) api_.set_context(previous_);
  }

 private:
  const cuda::Api& api_;
  cuda::Handle previous_ = nullptr;
  bool changed_ = false;
};

/// Lets this thread load code without invalidating a CUDA graph that is being captured.
class RelaxedCapture {
 public:
  explicit RelaxedCapture(const Driver& driver) : api_(driver.api()) {
    api_.exchange_capture_mode(&mode_);
  }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { api_.exchange_capture_mode(&mode_); }

 private:
  const cuda::Api& api_;
  int mode_ = cuda::relaxed_capture;
};

}  // namespace cubinet::detail

// What the CUDA runtime's native functions share.
#pragma once

#include "runtime/glue/invocation.hpp"

namespace cubinet::detail::glue {

/// The runtime's error numbers equal the driver's, except for those that only it has.
using Status = int;
inline constexpr Status invalid_configuration = 9;
inline constexpr Status invalid_symbol = 13;
inline constexpr Status invalid_device_function = 98;
inline constexpr Status no_device = 100;
inline constexpr Status invalid_device = 101;
inline constexpr Status not_ready = 600;

/// Keeps a failure for `cudaGetLastError`.
inline Status noted(Invocation& call, Status status) {
  if (status != cuda::success && status != not_ready) call.last_error = status;
  return status;
}

/// The thread's current GPU, with its context made current. Throws `NoDeviceError`.
struct CurrentDevice {
  explicit CurrentDevice(Invocation& invocation)
      : call(invocation),
        driver(call.extension.engine->driver()),
        ordinal(driver.current_device()),
        scope(driver, driver.context(ordinal)) {}

  [[nodiscard]] cuda::Handle stream(cuda::Handle given) const {
    return given != nullptr ? given : call.current_stream(ordinal);
  }

  /// Calls one of the driver's functions by name.
  template <class... Arguments>
  Status ask(const char* symbol, Arguments... arguments) const {
    return noted(call, driver.call(symbol, arguments...));
  }

  Invocation& call;
  const Driver& driver;
  int ordinal;
  ContextScope scope;
};

}  // namespace cubinet::detail::glue

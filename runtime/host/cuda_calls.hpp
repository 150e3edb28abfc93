// What the CUDA runtime's native functions share.
#pragma once

#include "runtime/host/invocation.hpp"

namespace cubinet::detail::host {

/// The runtime's error numbers equal the driver's, except for those that only it has.
using Status = int;
inline constexpr Status invalid_configuration = 9;
inline constexpr Status invalid_symbol = 13;
inline constexpr Status invalid_direction = 21;
inline constexpr Status insufficient_driver = 35;
inline constexpr Status invalid_device_function = 98;
inline constexpr Status no_device = 100;
inline constexpr Status invalid_device = 101;
inline constexpr Status not_ready = 600;

/// Keeps a failure for `cudaGetLastError`.
inline Status noted(Invocation& call, Status status) {
  if (status != cuda::success && status != not_ready) call.note_error(status);
  return status;
}

/// The thread's context or, if it has none, GPU 0's, made current. Throws `NoDeviceError`.
struct CurrentDevice {
  explicit CurrentDevice(Invocation& invocation)
      : call(invocation),
        driver(call.driver()),
        context(driver.context_for(driver.current_device())),
        scope(driver, context) {}

  /// Calls one of the driver's functions by name.
  template <class... Arguments>
  Status ask(const char* symbol, Arguments... arguments) const {
    Status status = cuda::success;
    call.wait_if_shared([&] { status = driver.call(symbol, arguments...); });
    return noted(call, status);
  }

  Invocation& call;
  const Driver& driver;
  Context context;
  ContextScope scope;
};

/// The driver's handle for host code's `kernel`, in the current context.
Status function_of(Invocation& call, cuda::Handle* found, const void* kernel);

/// The address of host code's `symbol` in the current context, if `size` bytes at `offset` fit.
Status locate_symbol(Invocation& call, cuda::Address* address, const void* symbol,
                     std::size_t offset, std::size_t size);

}  // namespace cubinet::detail::host

// Everything cubinet throws. A message leads with the cause and then gives the remedy.
#pragma once

#include <cubinet/export.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace cubinet {

struct CUBINET_EXPORT Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One compiler error. `line` and `column` count from 1, and are 0 where unknown.
struct Diagnostic {
  std::string file;
  int line = 0;
  int column = 0;
  std::string message;
};

/// The source did not compile, or the compiler crashed or ran out of time.
struct CUBINET_EXPORT CompileError : Error {
  explicit CompileError(const std::string& message, std::string full_log = {},
                        std::vector<Diagnostic> errors = {})
      : Error(message), log(std::move(full_log)), diagnostics(std::move(errors)) {}

  std::string log;
  std::vector<Diagnostic> diagnostics;
};

/// The source uses something that nvcc accepts and cubinet does not.
struct CUBINET_EXPORT UnsupportedError : CompileError {
  using CompileError::CompileError;
};

/// An argument was refused; nothing was launched.
struct CUBINET_EXPORT ArgumentError : Error {
  using Error::Error;
};

/// The device cannot run this launch, or the driver reported a failure.
struct CUBINET_EXPORT LaunchError : Error {
  using Error::Error;
};

/// NVRTC or one of its headers is missing or unsuitable.
struct CUBINET_EXPORT ToolchainError : Error {
  using Error::Error;
};

/// There is no NVIDIA driver or no GPU.
struct CUBINET_EXPORT NoDeviceError : Error {
  using Error::Error;
};

}  // namespace cubinet

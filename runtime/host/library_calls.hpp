// Host code's calls of NVIDIA's libraries, which keep the rules of cuda_streams.hpp.
#pragma once

#include "runtime/host/cuda_streams.hpp"

namespace cubinet::detail::host {

/// Spans one call of a function that is not cuBLAS's.
class ForwardedCall {
 public:
  /// `stream` is the call's, if it has one, and becomes the one to pass.
  ForwardedCall(Invocation& call, const Forwarded& plan, cuda::Handle* stream);
  void finish(Status status);

 private:
  Invocation& call_;
  const Forwarded& plan_;
  std::optional<CurrentDevice> device_;
  std::optional<StreamUse> use_;
  std::optional<DefaultStreamUse> default_use_;
};

/// Finds the function, and opens its library if need be. Throws `ToolchainError`.
Forwarded plan_forwarding(const Extension& extension, const std::string& name);

/// Spans one call of cuBLAS. A handle that host code believes is on stream 0 follows its kernels.
class CublasCall {
 public:
  /// `first` is the first argument. `stream` is as above.
  CublasCall(Invocation& call, const std::string& name, void* first, cuda::Handle* stream);
  void finish(int status) const;

  void* function = nullptr;

 private:
  CurrentDevice device_;
  std::optional<StreamUse> use_;
  void** created_ = nullptr;
};

// Around a call that machine code makes, as stand_ins/library_abi.h has them.
cubinet_abi::BeginCall begin_library_call;
void end_library_call(void* state, int status);

}  // namespace cubinet::detail::host

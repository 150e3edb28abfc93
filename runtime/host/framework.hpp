#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/driver/driver_api.hpp"
#include "runtime/stand_ins/host_abi.h"

namespace cubinet::detail::host {

/// A tensor's record, with the room for its sizes and strides.
struct TensorDescription : cubinet_abi::TensorRecord {
  /// Returns where the sizes go, and then as many strides. Up to a usual rank, neither moves.
  std::pair<cubinet_abi::Int*, cubinet_abi::Int*> set_rank(std::size_t rank);

  std::vector<cubinet_abi::Int> extents{};
};

/// The library, such as torch, whose tensors and operators an extension uses. The embedder lets
/// only one thread at a time call it.
class Framework {
 public:
  /// One of its own tensor objects. Its address stays the same as long as the tensor lives.
  using Tensor = void*;

  virtual ~Framework() = default;

  virtual void retain(Tensor tensor) = 0;
  /// It may run any of the embedder's code.
  virtual void release(Tensor tensor) = 0;
  /// Sets the data, the dtypes, the device, the layout, the sizes and the strides.
  virtual void describe(Tensor tensor, TensorDescription& description) = 0;

  /// What host code means by stream 0.
  virtual cuda::Handle current_stream(int device) = 0;

  // It may have a current GPU of its own, which need not be that of the thread's context.
  [[nodiscard]] virtual std::optional<int> current_device() { return std::nullopt; }
  virtual void set_device(int /*ordinal*/) {}
  /// Makes no context on that GPU.
  virtual void restore_device(int /*ordinal*/) {}

  /// The major release of CUDA whose libraries it has loaded, if any.
  virtual std::optional<int> cuda_release() { return std::nullopt; }

  /// Completes "cubinet cannot run ...", or is empty if the framework has this operator.
  virtual std::string what_it_lacks(const std::string& import) = 0;
};

}  // namespace cubinet::detail::host

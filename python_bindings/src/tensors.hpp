// Reads any framework's tensors.
#pragma once

#include <cubinet/launch.hpp>
#include <vector>

#include "python_bindings/src/libtorch.hpp"

namespace cubinet::python {

/// How to read the objects of one Python type. It is worked out once, and never freed.
struct TensorType {
  const DLPackExchangeAPI* exchange = nullptr;
  const Libtorch* libtorch = nullptr;
  bool is_torch = false;
  bool is_cupy = false;  ///< its own array, and no subclass
  bool has_cuda_interface = false;
  bool has_dlpack = false;
  nb::handle framework;  ///< an interned name, such as `torch`

  [[nodiscard]] bool is_tensor() const {
    return exchange != nullptr || has_cuda_interface || has_dlpack;
  }
};

const TensorType& tensor_type(nb::handle object);

/// An object that is not fit to be an array. The message completes "the argument ...".
struct UnreadableTensor : std::runtime_error {
  using runtime_error::runtime_error;
};

struct TensorView {
  Array array;
  bool lazy = false;  ///< negated or conjugated in name only
  /// The framework's current stream, if the protocol gave it with the tensor.
  std::optional<void*> stream;
  /// Its owner works on a stream that we cannot use, and may reuse the memory once it is dropped.
  bool is_lent = false;
};

/// Strides count elements.
struct TensorShape {
  void fill_contiguous_strides() {
    strides.assign(sizes.size(), 1);
    for (std::size_t i = sizes.size(); i-- > 1;) strides[i - 1] = strides[i] * sizes[i];
  }

  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> strides;
  std::size_t item_size = 0;
};

/// `owners` receives whatever must stay alive until the launch. `stream` is where it will run, if
/// that is known. `shape` may be null.
TensorView read_tensor(nb::handle object, const TensorType& type, std::optional<void*> stream,
                       std::vector<nb::object>& owners, TensorShape* shape = nullptr);

/// The current stream of a framework that has one, on `device`.
std::optional<void*> current_stream(const TensorType& type, int device);

/// torch's current device and stream, if torch is imported and has started CUDA.
std::optional<std::pair<int, void*>> torch_position();

/// torch's current stream on `device`, or null if torch has not started CUDA.
void* torch_stream(int device);
/// Makes `torch_stream` faster, given the type of a torch tensor that is on a GPU.
void note_torch_on_gpu(const TensorType& type);
bool was_torch_seen_on_gpu();

/// A stream object of torch, CuPy or cuda.core, or an integer handle.
void* read_stream(nb::handle stream);

}  // namespace cubinet::python

// Short cuts into the libtorch that Python has loaded. Its Python methods release the GIL and copy
// the tensor's handle, which costs more than the rest of a launch's checks together.
#pragma once

#include <dlpack/dlpack.h>

#include "python_bindings/src/interpreter_state.hpp"
#include "runtime/base/platform/libraries.hpp"

namespace cubinet::python {

/// torch's Python module, through which libtorch's functions are found.
const std::optional<detail::SharedLibrary>& torch_library();

class Libtorch {
 public:
  /// For the type of `tensor`. Null unless torch exports the functions, and the object is seen to
  /// hold an `at::Tensor` where they would read one.
  static const Libtorch* for_objects_like(nb::handle tensor);

  /// Returns false for a tensor that DLPack cannot describe.
  bool describe(nb::handle tensor, DLTensor& into) const noexcept;
  /// Negated or conjugated in name only.
  [[nodiscard]] bool is_lazy(nb::handle tensor) const {
    return is_neg_(handle_in(tensor)) || is_conj_(handle_in(tensor));
  }

  /// The `at::Tensor` inside an object of such a type.
  static void* const* handle_in(nb::handle tensor) {
    return reinterpret_cast<void* const*>(tensor.ptr() + 1);
  }

 private:
  explicit Libtorch(const std::optional<detail::SharedLibrary>& library);

  bool (*is_neg_)(void* const*) = nullptr;
  bool (*is_conj_)(void* const*) = nullptr;
  void (*describe_)(void* const*, DLTensor*) = nullptr;
  void (*describe_for_)(void* const*, DLTensor*, bool only_reading) = nullptr;  ///< a later torch's
};

/// The three words of the `PhiloxCudaState` that a generator gives while a graph is captured, which
/// Python cannot ask for. `generator` is the address of its `CUDAGeneratorImpl`.
std::tuple<std::uint64_t, std::uint64_t, std::uint64_t> philox_state(std::uintptr_t generator,
                                                                     std::uint64_t increment);

}  // namespace cubinet::python

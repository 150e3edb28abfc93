#include "python_bindings/src/libtorch.hpp"

#include <cubinet/errors.hpp>

namespace cubinet::python {

const std::optional<detail::SharedLibrary>& torch_library() {
  const nb::bytes file(package_attribute("_core.frameworks", "torch_module_file")());
  // The loader has listed this module's dependencies already, and would be slow to list another's.
  static const auto& library =
      *new std::optional(detail::SharedLibrary::if_loaded(detail::to_path(file.c_str())));
  return library;
}

// A mangled name spells out the parameters, so a function that changes them is simply not found.
Libtorch::Libtorch(const std::optional<detail::SharedLibrary>& library) {
  if (library && library->bind(is_neg_, "_ZN2at6native6is_negERKNS_6TensorE") &&
      library->bind(is_conj_, "_ZN2at6native7is_conjERKNS_6TensorE")) {
    library->bind(describe_, "_ZN2at17toDLPackNonOwningERKNS_6TensorEP8DLTensor");
    library->bind(describe_for_, "_ZN2at17toDLPackNonOwningERKNS_6TensorEP8DLTensorb");
  }
}

const Libtorch* Libtorch::for_objects_like(nb::handle tensor) {
  const nb::object address = package_attribute("_core.frameworks", "torch_handle")(tensor);
  if (address.is_none()) return nullptr;
  const auto& library = torch_library();
  static const Libtorch found(library);
  const bool fits =
      nb::cast<std::uintptr_t>(address) == detail::cuda::address_of(*handle_in(tensor));
  return fits && (found.describe_ != nullptr || found.describe_for_ != nullptr) ? &found : nullptr;
}

bool Libtorch::describe(nb::handle tensor, DLTensor& into) const noexcept {
  try {
    describe_ != nullptr ? describe_(handle_in(tensor), &into)
                         : describe_for_(handle_in(tensor), &into, false);
    return true;
  } catch (...) {
    return false;
  }
}

std::tuple<std::uint64_t, std::uint64_t, std::uint64_t> philox_state(std::uintptr_t generator,
                                                                     std::uint64_t increment) {
  // An older torch has 32 bits of the third, and its flag beside them.
  struct State {
    std::uint64_t seed, offset;
    std::uint32_t within_graph;
    std::array<std::uint32_t, 3> rest;
  };
  State (*advance)(std::uintptr_t, std::uint64_t) = nullptr;
  const auto& library = torch_library();
  if (!library || !library->bind(advance, "_ZN2at17CUDAGeneratorImpl17philox_cuda_stateEm")) {
    throw UnsupportedError(
        "with this torch, cubinet cannot give host code random numbers while a CUDA graph is "
        "captured.\nCall it outside the capture.");
  }
  const State state = advance(generator, increment);
  return {state.seed, state.offset, state.within_graph};
}

}  // namespace cubinet::python

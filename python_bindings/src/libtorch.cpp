#include "python_bindings/src/libtorch.hpp"

#include "runtime/platform/libraries.hpp"

namespace cubinet::python {

// A mangled name spells out the parameters, so a function that changes them is simply not found.
Libtorch::Libtorch() {
  const auto library = detail::SharedLibrary::if_loaded("libtorch_cpu.so");
  if (library && library->bind(is_neg_, "_ZN2at6native6is_negERKNS_6TensorE") &&
      library->bind(is_conj_, "_ZN2at6native7is_conjERKNS_6TensorE")) {
    library->bind(describe_, "_ZN2at17toDLPackNonOwningERKNS_6TensorEP8DLTensor");
  }
}

const Libtorch* Libtorch::for_objects_like(nb::handle tensor) {
  const nb::object address = package_attribute("_frameworks", "torch_handle")(tensor);
  if (address.is_none()) return nullptr;
  static const Libtorch found;
  const bool fits =
      nb::cast<std::uintptr_t>(address) == detail::cuda::address_of(*handle_in(tensor));
  return fits && found.describe_ != nullptr ? &found : nullptr;
}

bool Libtorch::describe(nb::handle tensor, dlpack::Tensor& into) const noexcept {
  try {
    describe_(handle_in(tensor), &into);
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace cubinet::python

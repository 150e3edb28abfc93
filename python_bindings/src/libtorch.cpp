#include "python_bindings/src/libtorch.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/platform/libraries.hpp"

namespace cubinet::python {

// A mangled name spells out the parameters, so a function that changes them is simply not found.
Libtorch::Libtorch(const std::string& module_file) {
  // The loader has listed this module's dependencies already, and would be slow to list another's.
  const auto library = detail::SharedLibrary::if_loaded(detail::to_path(module_file));
  if (library && library->bind(is_neg_, "_ZN2at6native6is_negERKNS_6TensorE") &&
      library->bind(is_conj_, "_ZN2at6native7is_conjERKNS_6TensorE")) {
    library->bind(describe_, "_ZN2at17toDLPackNonOwningERKNS_6TensorEP8DLTensor");
  }
  if (library &&
      library->bind(view_, "_ZN2at4_ops4view4callERKNS_6TensorEN3c108ArrayRefINS5_6SymIntEEE") &&
      library->bind(select_, "_ZN2at4_ops10select_int4callERKNS_6TensorElN3c106SymIntE") &&
      library->bind(delete_, "aoti_torch_delete_tensor_object")) {
    library->bind(wrap_, "_Z16THPVariable_WrapRKN2at10TensorBaseE");
  }
}

const Libtorch* Libtorch::for_objects_like(nb::handle tensor) {
  const nb::object address = package_attribute("_core.frameworks", "torch_handle")(tensor);
  if (address.is_none()) return nullptr;
  const nb::bytes file(package_attribute("_core.frameworks", "torch_module_file")());
  static const Libtorch found(file.c_str());
  const bool fits =
      nb::cast<std::uintptr_t>(address) == detail::cuda::address_of(*handle_in(tensor));
  return fits && found.describe_ != nullptr ? &found : nullptr;
}

bool Libtorch::describe(nb::handle tensor, DLTensor& into) const noexcept {
  try {
    describe_(handle_in(tensor), &into);
    return true;
  } catch (...) {
    return false;
  }
}

nb::object Libtorch::try_view(std::string_view name, const nb::tuple& arguments) const {
  const bool is_view =
      name == "view" && arguments.size() == 2 && PyTuple_CheckExact(arguments[1].ptr());
  if (wrap_ == nullptr || (!is_view && (name != "select" || arguments.size() != 3))) return {};
  const nb::tuple numbers = is_view ? nb::borrow<nb::tuple>(arguments[1]) : arguments;
  std::array<std::int64_t, 16> values{};
  std::size_t count = 0;
  for (std::size_t i = is_view ? 0 : 1; i < numbers.size(); ++i) {
    // A SymInt takes the most negative numbers for pointers.
    if (count == values.size() || !nb::try_cast(numbers[i], values[count], false) ||
        values[count++] < std::numeric_limits<std::int32_t>::min())
      return {};
  }
  try {
    void* const* tensor = handle_in(arguments[0]);
    const std::unique_ptr<Word, int (*)(Word*)> result(
        new Word(is_view ? view_(tensor, {values.data(), count})
                         : select_(tensor, values[0], {values[1]})),
        delete_);
    if (PyObject* wrapped = wrap_(result.get())) return nb::steal(wrapped);
    throw nb::python_error();
  } catch (...) {
    PyErr_Clear();
    return {};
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
  const nb::bytes file(package_attribute("_core.frameworks", "torch_module_file")());
  const auto library = detail::SharedLibrary::if_loaded(detail::to_path(file.c_str()));
  if (!library || !library->bind(advance, "_ZN2at17CUDAGeneratorImpl17philox_cuda_stateEm")) {
    throw UnsupportedError(
        "with this torch, cubinet cannot give host code random numbers while a CUDA graph is "
        "captured.\nCall it outside the capture.");
  }
  const State state = advance(generator, increment);
  return {state.seed, state.offset, state.within_graph};
}

}  // namespace cubinet::python

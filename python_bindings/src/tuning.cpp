// What cubinet/_core/tuning.py needs of the driver.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/argument_reader.hpp"
#include "python_bindings/src/bindings.hpp"
#include "python_bindings/src/kernel_object.hpp"
#include "runtime/base/dtypes.hpp"

namespace cubinet::python {
namespace {

using detail::Stopwatch;

/// The tensors' GPU, or None, and bytes that tell their dtypes.
nb::tuple kind_of_call(const nb::tuple& arguments) {
  std::string dtypes;
  std::optional<int> device;
  std::vector<nb::object> owners;
  for (const nb::handle argument : arguments) {
    const nb::object tensor = tensor_in(argument);
    Array array;
    try {
      if (tensor.is_valid())
        array = read_tensor(tensor, tensor_type(tensor), std::nullopt, owners).array;
    } catch (const UnreadableTensor&) {  // NOLINT(bugprone-empty-catch): the launch says why
    }
    dtypes += {static_cast<char>(detail::code_of(array.dtype)),
               static_cast<char>(detail::bits_of(array.dtype))};
    if (!device) device = array.device;
  }
  return nb::make_tuple(device, nb::bytes(dtypes.data(), dtypes.size()));
}

int device_or_current(std::optional<int> device) {
  if (device) return *device;
  const auto position = torch_position();
  return position ? position->first : engine()->driver().current_device();
}

/// On the stream that such a launch would use.
std::unique_ptr<Stopwatch> stopwatch_for(nb::handle kernel, const nb::tuple& arguments,
                                         nb::handle stream, bool restores) {
  const Signature& signature = kernel_in(kernel).info().signature;
  const detail::Driver& driver = engine()->driver();
  std::vector<detail::MemorySpan> written;
  ArgumentReader reader(signature, items_of(arguments),
                        stream.is_none() ? std::nullopt : std::optional(read_stream(stream)),
                        restores ? &written : nullptr);
  // No memory is touched until it has passed the checks.
  const detail::PackedArguments checked(signature, reader.arguments(), driver);
  const int device =
      driver.device_of_stream(reader.stream()).value_or(device_or_current(reader.device()));
  return std::make_unique<Stopwatch>(driver, device, reader.stream(), std::move(written));
}

}  // namespace

void bind_tuning(nb::module_& module) {
  nb::class_<Stopwatch>(module, "Stopwatch")
      .def("start", &Stopwatch::start)
      .def("stop", &Stopwatch::stop)
      .def("read", &Stopwatch::read, nb::call_guard<GilReleased>());
  module.def("stopwatch_for", stopwatch_for, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("kind_of_call", kind_of_call);
  module.def("device_or_current", device_or_current, nb::arg().none());
  module.def("gpu_name", [](int device) { return engine()->driver().device_name(device); });
}

}  // namespace cubinet::python

#include "python_bindings/src/framework.hpp"

#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

namespace cubinet::python {

void Framework::describe_through_python(const char* module, nb::handle tensor,
                                        detail::host::TensorDescription& into) {
  using List = std::vector<cubinet_abi::Int>;
  std::uintptr_t address = 0;
  List shape;
  List steps;
  std::tie(address, into.dtype, into.data_dtype, into.device_type, into.device_index, into.layout,
           shape, steps) =
      nb::cast<std::tuple<std::uintptr_t, int, int, int, int, int, List, List>>(
          package_attribute(module, "describe_tensor")(tensor));
  into.data = reinterpret_cast<void*>(address);
  const auto [sizes, strides] = into.set_rank(shape.size());
  std::ranges::copy(shape, sizes);
  std::ranges::copy(steps, strides);
}

}  // namespace cubinet::python

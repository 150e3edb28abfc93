// What a tensor may be wrapped in, as an argument.
#include <nanobind/stl/vector.h>

#include "python_bindings/src/argument_reader.hpp"
#include "python_bindings/src/bindings.hpp"

namespace cubinet::python {
namespace {

void require_tensor(nb::handle object, const char* taker) {
  if (!tensor_type(object).is_tensor())
    throw ArgumentError(detail::concat(taker, " got ", describe_type(object), ".\nPass a tensor."));
}

MappedTensor map_tensor(nb::handle tensor, std::vector<std::int64_t> box,
                        std::vector<std::int64_t> element_strides, int swizzle, int l2_promotion,
                        bool fills_with_nan) try {
  require_tensor(tensor, "tensor_map");
  std::vector<nb::object> owners;
  TensorShape shape;
  const TensorView view = read_tensor(tensor, tensor_type(tensor), std::nullopt, owners, &shape);
  if (view.lazy) throw UnreadableTensor("is a lazily negated or conjugated view.\nResolve it");
  return {detail::encode_tensor_map(
              engine()->driver(), {view.array, shape.sizes, shape.strides},
              {std::move(box), std::move(element_strides), swizzle, l2_promotion, fills_with_nan}),
          nb::borrow(tensor)};
} catch (const UnreadableTensor& error) {
  throw ArgumentError(detail::concat("tensor_map: the tensor ", error.what(), '.'));
}

}  // namespace

void bind_wrappers(nb::module_& module) {
  const auto point = [](UncheckedPointer* self, nb::handle target) {
    nb::object kept = nb::borrow(target);
    if (!tensor_type(target).is_tensor())
      kept = package_attribute("_core.frameworks", "checked_address")(target);
    new (self) UncheckedPointer{kept};
  };
  nb::class_<UncheckedPointer>(module, "Pointer",
                               "An address or a tensor, passed to a pointer parameter unchecked.")
      .def("__init__", point, nb::arg("target").none());
  const auto stride = [](StridedTensor* self, nb::handle tensor) {
    require_tensor(tensor, "Strided");
    new (self) StridedTensor{nb::borrow(tensor)};
  };
  nb::class_<StridedTensor>(module, "Strided",
                            "A tensor for a pointer parameter, with every check but contiguity.")
      .def("__init__", stride, nb::arg("tensor").none());
  nb::class_<MappedTensor>(module, "TensorMap", "A CUtensorMap, which keeps its tensor alive.")
      .def("__bytes__",
           [](const MappedTensor& self) { return nb::bytes(self.map.data(), self.map.size()); });
  module.def("map_tensor", map_tensor);
}

}  // namespace cubinet::python

// With `-rdc=true`, each CUDA file is compiled to PTX, and nvJitLink makes one cubin of them all.
#pragma once

#include <memory>

#include "runtime/compile/device_code.hpp"

namespace cubinet::detail {

/// An extension's files in order, with null for those that are not CUDA.
using CudaUnits = std::vector<std::shared_ptr<const Unit>>;

Built build_relocatable(const BuildContext& context, const Unit& unit);

/// `objects` has what `build_relocatable` gave for each unit.
DeviceCode link_device_code(const BuildContext& context, const CudaUnits& units,
                            const std::vector<Built>& objects);

/// Both of those.
DeviceCode build_linked(const BuildContext& context, const CudaUnits& units);

}  // namespace cubinet::detail

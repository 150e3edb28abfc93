#include "runtime/load/load_context.hpp"

#include "runtime/base/text.hpp"
#include "runtime/stand_ins/embedded.hpp"

namespace cubinet::detail {

std::string LoadContext::own_builder() const {
  return toolchain ? concat(toolchain->identity, '+', builder_digest()) : "";
}

bool LoadContext::driver_can_load(const std::string& builder) const {
  return !driver_major || cuda_release_of(builder) <= *driver_major;
}

int cuda_release_of(const std::string& builder) {
  return leading_number(between(builder, "-", ".").value_or("")).value_or(0);
}

}  // namespace cubinet::detail

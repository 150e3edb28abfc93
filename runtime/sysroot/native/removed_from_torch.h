// What the stand-ins accept and torch's own headers no longer do: `x.type()` in a dispatch.
#pragma once

#ifdef __cplusplus
namespace at {
class DeprecatedTypeProperties;
}

namespace detail {
template <class Type = at::DeprecatedTypeProperties>
auto scalar_type(const at::DeprecatedTypeProperties& type) {
  return static_cast<const Type&>(type).scalarType();
}
}  // namespace detail
#endif

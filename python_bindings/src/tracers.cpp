#include "python_bindings/src/tracers.hpp"

#include <nanobind/stl/vector.h>

#include "python_bindings/src/libtorch.hpp"
#include "python_bindings/src/untraced.hpp"

namespace cubinet::python {
namespace {

/// Each tracer turns on one of a few keys of the dispatcher, which libtorch can say at once.
bool may_be_traced() {
  static bool (*is_on)(std::uint16_t) = nullptr;
  static auto& keys = *new std::vector<std::uint16_t>();
  if (keys.empty()) [[unlikely]] {
    const Suspension tracing = untraced();
    if (const auto& library = torch_library())
      library->bind(is_on, "_ZN3c104impl28tls_is_dispatch_key_includedENS_11DispatchKeyE");
    keys = nb::cast<std::vector<std::uint16_t>>(
        package_attribute("_core.frameworks", "tracer_keys")());
  }
  return is_on == nullptr || std::ranges::any_of(keys, is_on);
}

}  // namespace

void refuse_if_traced(const std::string& kernel) {
  if (!may_be_traced()) [[likely]]
    return;
  const Suspension tracing = untraced();
  static const Callback& ask =
      *new Callback(package_attribute("_core.frameworks", "active_tracer"));
  if (const nb::object tracer = ask(); !tracer.is_none()) {
    throw LaunchError(detail::concat(nb::str(tracer).c_str(), " would leave out this launch of ",
                                     kernel, ".\nMake an operator of it with cubinet.custom_op."));
  }
}

}  // namespace cubinet::python

#include "runtime/compiler/device_code.hpp"

#include <nlohmann/json.hpp>

#include "runtime/compiler/symbol_names.hpp"
#include "runtime/source/text.hpp"

namespace cubinet {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, type, kind, dtype, size, alignment, read_only)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, name, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInfo, signature, symbol, registers, static_shared_mem,
                                   max_threads_per_block)

std::string Signature::to_string() const {
  std::vector<std::string> parts;
  for (const auto& parameter : parameters) {
    parts.push_back(parameter.name.empty() ? parameter.type
                                           : parameter.type + ' ' + parameter.name);
  }
  // The name of an overload has its parameter types already.
  if (name.ends_with(')')) return name;
  return detail::concat(name, '(', detail::join(parts, ", "), ')');
}

namespace detail {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VariableInfo, symbol, pointer)

std::vector<std::string> DeviceCode::kernel_names() const {
  std::vector<std::string> names;
  for (const auto& kernel : binary.kernels) names.push_back(kernel.signature.name);
  return names;
}

Sections to_sections(const DeviceCode& code) {
  const nlohmann::json symbols{{"kernels", code.binary.kernels}, {"variables", code.variables}};
  return {{"cubin", code.binary.cubin},
          {"log", code.binary.log},
          {"symbols", symbols.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)}};
}

DeviceCode to_device_code(Built built, Target target) {
  DeviceCode code;
  const auto symbols = nlohmann::json::parse(built.sections.at("symbols"));
  symbols.at("kernels").get_to(code.binary.kernels);
  symbols.at("variables").get_to(code.variables);
  code.binary.cubin = std::move(built.sections.at("cubin"));
  code.binary.log = std::move(built.sections.at("log"));
  code.binary.arch = target.name();
  code.binary.from_cache = built.from_cache;
  code.builder = std::move(built.builder);
  return code;
}

}  // namespace detail
}  // namespace cubinet

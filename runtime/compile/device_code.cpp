#include "runtime/compile/device_code.hpp"

#include <nlohmann/json.hpp>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"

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

std::size_t DeviceCode::part_with(const std::string& symbol) const {
  const auto found = part_of.find(symbol);
  return found != part_of.end() ? found->second : 0;
}

std::string DeviceCode::linked_name(std::size_t file, const std::string& symbol) const {
  const auto found = renamings.find(renaming_key(file, symbol));
  return found != renamings.end() ? found->second : symbol;
}

Deferred part_in_memory(std::string cubin) {
  return [bytes = std::move(cubin)] { return bytes; };
}

Sections to_sections(const DeviceCode& code) {
  nlohmann::json symbols{{"kernels", code.binary.kernels}, {"variables", code.variables}};
  if (!code.used_variables.empty()) symbols["used"] = code.used_variables;
  if (!code.renamings.empty()) symbols["renamed"] = code.renamings;
  Sections sections{
      {"log", code.binary.log},
      {"symbols", symbols.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)}};
  if (code.parts.empty()) {
    sections["cubin"] = code.binary.cubin;
    return sections;
  }
  Fields names(code.parts.size());
  for (const auto& [symbol, part] : code.part_of) names[part] += symbol + '\n';
  for (std::size_t i = 0; i < names.size(); ++i)
    sections[concat(part_prefix, i)] = code.parts[i]().value();
  sections["parts"] = encode_fields(names);
  return sections;
}

DeviceCode to_device_code(Built built, Target target) {
  DeviceCode code;
  const auto symbols = nlohmann::json::parse(built.sections.at("symbols"));
  symbols.at("kernels").get_to(code.binary.kernels);
  symbols.at("variables").get_to(code.variables);
  if (symbols.contains("used")) symbols.at("used").get_to(code.used_variables);
  if (symbols.contains("renamed")) symbols.at("renamed").get_to(code.renamings);
  for (const auto& names : decode_fields(built.sections["parts"]).value_or(Fields())) {
    for (const auto symbol : split(trim(names), '\n'))
      code.part_of.emplace(symbol, code.parts.size());
    const std::string name = concat(part_prefix, code.parts.size());
    code.parts.push_back(built.deferred.contains(name)
                             ? built.deferred.at(name)
                             : part_in_memory(std::move(built.sections.at(name))));
  }
  if (code.parts.empty()) code.binary.cubin = std::move(built.sections.at("cubin"));
  code.binary.log = std::move(built.sections.at("log"));
  code.binary.arch = target.name();
  code.binary.from_cache = built.from_cache;
  code.id = std::move(built.id);
  return code;
}

}  // namespace detail
}  // namespace cubinet

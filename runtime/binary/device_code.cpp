#include "runtime/binary/device_code.hpp"

#include <nlohmann/json.hpp>

#include "runtime/base/registers.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet {

// An earlier release stored no form, offset or members.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Parameter, name, type, kind, dtype, size, alignment,
                                                read_only, form, offset, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, name, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KernelInfo, signature, symbol, registers,
                                                static_shared_mem, max_threads_per_block,
                                                spill_bytes)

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

std::size_t DeviceCode::group_with(const std::string& symbol) const {
  const auto found = group_of.find(symbol);
  return found != group_of.end() ? found->second : 0;
}

std::string DeviceCode::linked_name(std::size_t file, const std::string& symbol) const {
  if (const auto named = names.find(symbol); named != names.end()) return named->second;
  const auto found = renamings.find(renaming_key(file, symbol));
  return found != renamings.end() ? found->second : symbol;
}

int largest_block(int registers, int launch_bound) {
  return std::min(warps_by_registers(registers) * 32,
                  launch_bound > 0 ? std::min(launch_bound, 1024) : 1024);
}

Sections to_sections(const DeviceCode& code) {
  nlohmann::json symbols{{"kernels", code.binary.kernels}, {"variables", code.variables}};
  if (!code.renamings.empty()) symbols["renamed"] = code.renamings;
  Sections sections{
      {"cubin", code.binary.cubin},
      {"log", code.binary.log},
      {"symbols", symbols.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)}};
  if (!code.binary.ptx.empty()) sections["ptx"] = code.binary.ptx;
  return sections;
}

Sections to_sections(std::vector<NamedCubin> cubins) {
  Sections sections{{"names", ""}, {"cubin", ""}};
  for (std::size_t i = 0; i < cubins.size(); ++i) {
    const std::string suffix = i == 0 ? "" : concat(' ', i + 1);
    sections["cubin" + suffix] = std::move(cubins[i].cubin);
    sections["names" + suffix] = encode_fields(cubins[i].names);
  }
  return sections;
}

DeviceCode to_device_code(std::vector<Sections> pieces, Target target) {
  DeviceCode code;
  code.binary.arch = code.wanted_arch = target.name();
  for (Sections& sections : pieces) {
    for (const std::string suffix : {"", " 2"}) {
      if (!sections.contains("names" + suffix)) continue;
      Fields pairs = decode_fields(sections.at("names" + suffix)).value_or(Fields());
      for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
        code.group_of.emplace(pairs[i], code.groups.size());
        code.names.emplace(std::move(pairs[i]), std::move(pairs[i + 1]));
      }
      code.groups.push_back(std::move(sections.at("cubin" + suffix)));
    }
    if (sections.contains("names")) continue;
    const auto symbols = nlohmann::json::parse(sections.at("symbols"));
    symbols.at("kernels").get_to(code.binary.kernels);
    symbols.at("variables").get_to(code.variables);
    if (symbols.contains("renamed")) symbols.at("renamed").get_to(code.renamings);
    code.binary.cubin = std::move(sections.at("cubin"));
    code.binary.log = std::move(sections.at("log"));
    code.binary.ptx = std::move(sections["ptx"]);
    // An earlier release kept the spills only in the log.
    for (KernelInfo& kernel : code.binary.kernels) {
      if (!symbols.at("kernels")[0].contains("spill_bytes"))
        kernel.spill_bytes = read_resources(code.binary.log, kernel.symbol).spill_bytes;
    }
  }
  return code;
}

}  // namespace detail
}  // namespace cubinet

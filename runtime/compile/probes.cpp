#include "runtime/compile/probes.hpp"

#include "runtime/base/dtypes.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// For a signature too long to demangle.
std::string approximate_type(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::structure) return "struct";
  return concat(parameter.read_only ? "const " : "", describe(parameter.dtype).cuda_type,
                parameter.kind == Parameter::Kind::pointer ? "*" : "");
}

}  // namespace

std::string probe_expression(const std::string& function_type) {
  return concat("__cubinet::probe<__cubinet::codes_of<", function_type, ">, ", function_type, '>');
}

std::vector<Parameter> read_probe(const std::string& lowered_name) {
  // The codes are the first template argument. Each is mangled as `Lj<decimal>E`.
  std::vector<Parameter> parameters;
  std::string_view codes = between(lowered_name, "5CodesIJ", " ").value_or("");
  for (; codes.starts_with("Lj") && contains(codes, "E");
       codes.remove_prefix(codes.find('E') + 1)) {
    const auto code = leading_number<unsigned>(codes.substr(2)).value_or(0);
    Parameter& parameter = parameters.emplace_back();
    parameter.dtype = static_cast<DType>(code & 0xffffU);
    parameter.kind = static_cast<Parameter::Kind>(code >> 16U & 3U);
    parameter.read_only = (code >> 18U & 1U) != 0;
    parameter.alignment = code >> 19U;
  }
  // The second is the function type: `probe<Codes<...>, void (int, float*)>`.
  std::vector<std::string> types;
  if (const auto probe = read_symbol(lowered_name)) {
    const auto start = probe->name.find("void (");
    if (start != std::string::npos)
      types = split_parameter_list(probe->name.substr(start, probe->name.rfind(')') + 1 - start))
                  .parameter_types;
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    parameters[i].type =
        types.size() == parameters.size() ? types[i] : approximate_type(parameters[i]);
  }
  return parameters;
}

}  // namespace cubinet::detail

#include "runtime/kernels/probes.hpp"

#include "runtime/base/dtypes.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {
namespace {

/// For a member, and for a signature too long to demangle.
std::string approximate_type(const Parameter& parameter) {
  if (parameter.form == Parameter::Form::view) return "view";
  if (parameter.form == Parameter::Form::array) return parameter.members.at(0).type + "[]";
  if (parameter.kind == Parameter::Kind::structure) return "struct";
  if (!parameter.members.empty()) return parameter.members[0].type + '*';
  return concat(parameter.read_only ? "const " : "", describe(parameter.dtype).cuda_type,
                parameter.kind == Parameter::Kind::pointer ? "*" : "");
}

/// Takes one code off `codes`, and then its members'. Each is mangled as `Ly<decimal>E`.
Parameter read_parameter(std::string_view& codes) {
  auto code = leading_number<std::uint64_t>(between(codes, "Ly", "E").value_or("")).value_or(0);
  codes.remove_prefix(codes.find('E') + 1);
  const auto take = [&](unsigned bits) {
    return std::exchange(code, code >> bits) & ((std::uint64_t{1} << bits) - 1);
  };
  Parameter parameter;
  parameter.dtype = static_cast<DType>(take(16));
  parameter.kind = static_cast<Parameter::Kind>(take(2));
  parameter.read_only = take(1) != 0;
  parameter.alignment = std::size_t{1} << take(4);
  parameter.form = static_cast<Parameter::Form>(take(2));
  parameter.members.resize(take(6));
  parameter.size = take(16);
  parameter.offset = take(16);
  for (Parameter& member : parameter.members) member = read_parameter(codes);
  parameter.type = approximate_type(parameter);
  return parameter;
}

}  // namespace

std::string probe_expression(const std::string& function_type) {
  return concat("__cubinet::probe<__cubinet::codes_of<", function_type, ">, ", function_type, '>');
}

void list_members(const Unit& unit, Pass& pass) {
  static constexpr const char* option = "-D__CUBINET_LISTS_MEMBERS";
  const SourceTree& tree = unit.tree;
  if (!tree.mentions("struct") && !tree.mentions("class") && !tree.mentions("include")) return;
  pass.options.emplace_back(option);
  pass.remedy = [other = std::move(pass.remedy)](Pass& own, const JobResult& result) -> Retry {
    const auto is_ours = [](const LoggedError& error) {
      return error.place.file.ends_with("probe_members.h") || contains(error.message, "cutlass\"");
    };
    if (std::ranges::any_of(read_errors(result.log), is_ours) &&
        std::erase(own.options, option) != 0)
      return "the members of one of its structs cannot be listed";
    return other ? other(own, result) : std::nullopt;
  };
}

std::vector<Parameter> read_probe(const std::string& lowered_name) {
  // The codes are the first template argument.
  std::vector<Parameter> parameters;
  const std::string_view all = between(lowered_name, "5CodesIJ", " ").value_or("");
  std::string_view codes = all;
  while (codes.starts_with("Ly")) parameters.push_back(read_parameter(codes));
  if (parameters.empty()) return parameters;
  // The second is the function type: `probe<Codes<...>, void (int, float*)>`. A demangler gives up
  // on a long name, so the codes are left out.
  const auto probe =
      read_symbol(concat(lowered_name.substr(0, lowered_name.size() - all.size()), codes));
  const auto start = probe ? probe->name.find("void (") : std::string::npos;
  if (!probe || start == std::string::npos) return parameters;
  const auto types =
      split_parameter_list(probe->name.substr(start, probe->name.rfind(')') + 1 - start))
          .parameter_types;
  for (std::size_t i = 0; types.size() == parameters.size() && i < types.size(); ++i)
    parameters[i].type = types[i];
  return parameters;
}

}  // namespace cubinet::detail

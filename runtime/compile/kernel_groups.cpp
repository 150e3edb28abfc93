#include "runtime/compile/kernel_groups.hpp"

#include "runtime/base/text.hpp"
#include "runtime/compile/kernel_pass.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t least_to_split = 64;  // kernels
constexpr std::size_t kernels_per_group = 14;
constexpr std::size_t most_groups = 16;  // each reads all the headers again

void keep_only_group(Pass& pass, std::size_t index, std::size_t count) {
  pass.rewrites.skip_kernel_bodies = true;
  pass.options.insert(pass.options.end(),
                      {concat("-D__CUBINET_GROUP=", index), concat("-D__CUBINET_GROUPS=", count)});
}

/// Each kernel's symbol, with the hash that picks its group if its body was left out.
using Roll = std::map<std::string_view, std::optional<std::size_t>>;

Roll read_roll(const ptx::Outline& outline) {
  constexpr std::string_view mark = "// in another group: ";  // from stand_ins/groups.h
  Roll roll;
  for (const auto& function : outline.functions) {
    if (!function.is_kernel || !function.body) continue;
    const auto hash = between(*function.body, mark, "\n").value_or("");
    roll.emplace(function.name, leading_number<std::size_t>(hash));
  }
  return roll;
}

/// PTX does not say which are constant, so only the compiler's own are left out: literals, the
/// initialisers of local arrays, and its tables.
std::set<std::string> used_variables(const ptx::Outline& outline) {
  std::set<std::string_view> variables;
  for (const auto& variable : outline.variables) {
    const auto name = variable.storage.name;
    if (variable.space != ".shared" && !name.starts_with("$str") &&
        !name.starts_with("__unnamed") && !name.starts_with("__const") &&
        !name.starts_with("__cudart"))
      variables.insert(name);
  }
  std::set<std::string> used;
  for (const auto& function : outline.functions) {
    for (ptx::Reader reader(variables.empty() ? "" : function.body.value_or("")); !reader.done();) {
      if (const auto word = reader.next(); word[0] != '%' && variables.contains(word))
        used.emplace(word);
    }
  }
  return used;
}

bool stands_alone(const ptx::Outline& outline, const Fields& symbols) {
  const Roll roll = read_roll(outline);
  const auto has_its_body = [&](const std::string& symbol) {
    return roll.contains(symbol) && !roll.at(symbol);
  };
  // Each group would have its own copy of a variable.
  return used_variables(outline).empty() && std::ranges::all_of(symbols, has_its_body);
}

}  // namespace

void mark_kernels(Pass& pass, const Toolchain& toolchain) {
  // Before this, a function's name is not a constant.
  if (toolchain.release() > 1201) keep_only_group(pass, 1, 1);
}

Retry drop_failed_marks(Pass& pass, const JobResult& result) {
  const auto is_in_a_mark = [](const LoggedError& error) {
    return contains(error.message, "constant value") &&
           contains(error.shown_line, "__CUBINET_WANTS_BODY");
  };
  const auto is_for_marks = [](auto& option) { return option.starts_with("-D__CUBINET_GROUP"); };
  if (has_compiled(result) || std::ranges::none_of(read_errors(result.log), is_in_a_mark) ||
      std::erase_if(pass.options, is_for_marks) == 0)
    return std::nullopt;
  return "a kernel's name may be too long to hash, so the file will not be split";
}

KernelGroups group_kernels(const ptx::Outline& marked) {
  const Roll roll = read_roll(marked);
  const std::size_t count =
      std::ranges::count_if(roll, [](const auto& each) { return each.second.has_value(); });
  if (count < least_to_split) return {};
  KernelGroups groups(std::min(count / kernels_per_group, most_groups));
  for (const auto& [symbol, hash] : roll)
    groups[hash.value_or(0) % groups.size()].emplace_back(symbol);
  return groups;
}

std::optional<Sections> compile_group(Compilation& compilation, const KernelGroups& groups,
                                      std::size_t index, std::function<bool()> is_wanted) {
  Pass pass = kernel_pass(compilation);
  keep_only_group(pass, index, groups.size());
  pass.may_withdraw_macros = false;
  pass.is_wanted = std::move(is_wanted);
  // The assembler leaves out the empty kernels, each of which would cost the driver time at a load.
  for (const std::string& symbol : groups[index])
    pass.options.push_back("--ptxas-options=--entry=" + symbol);
  JobResult result = compilation.attempt(pass);
  if (!has_compiled(result) || !stands_alone(ptx::read_outline(result.ptx), groups[index]))
    return std::nullopt;
  return group_sections(std::move(result.cubin), groups[index]);
}

Sections sections_of_whole(JobResult result) {
  DeviceCode code;
  code.used_variables = used_variables(ptx::read_outline(result.ptx));
  code.binary.cubin = std::move(result.cubin);
  code.binary.log = std::move(result.log);
  return to_sections(code);
}

}  // namespace cubinet::detail

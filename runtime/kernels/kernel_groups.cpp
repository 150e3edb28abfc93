#include "runtime/kernels/kernel_groups.hpp"

#include "runtime/base/text.hpp"
#include "runtime/binary/device_code.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t least_to_split = 64;  // kernels
constexpr std::size_t kernels_per_group = 14;
constexpr std::size_t most_groups = 16;     // each reads all the headers again
constexpr std::size_t hash_limit = 720720;  // from stand_ins/groups.h

void keep_only_group(Pass& pass, std::size_t index, std::size_t count) {
  pass.rewrites.skip_kernel_bodies = true;
  pass.options.insert(pass.options.end(),
                      {concat("-D__CUBINET_GROUP=", index), concat("-D__CUBINET_GROUPS=", count)});
}

/// PTX does not say which are constant, so only the compiler's own are left out: literals, the
/// initialisers of local arrays, and its tables.
std::set<std::string> shared_variables(const ptx::Outline& outline) {
  std::set<std::string> names;
  for (const ptx::Variable* variable : ptx::used_variables(outline)) {
    const auto name = variable->storage.name;
    if (variable->space != ".shared" && !name.starts_with("$str") &&
        !name.starts_with("__unnamed") && !name.starts_with("__const") &&
        !name.starts_with("__cudart"))
      names.emplace(name);
  }
  return names;
}

/// A function's address means nothing in another cubin.
bool uses_function_pointers(const ptx::Outline& outline) {
  std::set<std::string_view> names;
  for (const auto& function : outline.functions) {
    if (!function.is_kernel) names.insert(function.name);
  }
  return std::ranges::any_of(outline.functions, [&](const ptx::Function& function) {
    const std::string_view body = function.body.value_or("");
    // In a direct call, the arguments follow the name.
    return contains(body, ".callprototype") || contains(body, ".calltargets") ||
           std::ranges::any_of(names, [&](auto name) { return contains(body, concat(name, ';')); });
  });
}

}  // namespace

std::size_t KernelRoll::count() const {
  return std::ranges::count_if(hashes, [](const auto& each) { return each.second.has_value(); });
}

std::size_t KernelRoll::group_of(const std::string& symbol) const {
  return hashes.at(symbol).value_or(0) % groups;
}

Selection KernelRoll::group(std::size_t index) const {
  Selection selection{index, groups, {}};
  for (const auto& [symbol, hash] : hashes) {
    if (group_of(symbol) == index) selection.symbols.push_back(symbol);
  }
  return selection;
}

std::optional<Selection> KernelRoll::alone(const std::string& symbol) const {
  const auto found = hashes.find(symbol);
  const auto hash = found != hashes.end() ? found->second : std::nullopt;
  if (!hash) return std::nullopt;
  return Selection{*hash, hash_limit, {symbol}};
}

bool KernelRoll::is_large() const { return count() >= least_to_split; }

void KernelRoll::choose_groups(std::size_t long_ones) {
  if (is_large()) {
    groups = std::min(count() / kernels_per_group, most_groups);
  } else if (long_ones > 1) {
    groups = std::min(long_ones, most_groups / 2);
  }
}

void add_roll(const KernelRoll& roll, Sections& host) {
  Fields fields;
  for (const auto& [symbol, hash] : roll.hashes)
    fields.insert(fields.end(), {symbol, hash ? concat(*hash) : ""});
  if (!fields.empty()) host["roll"] = encode_fields(fields);
  if (roll.groups != 0) host["groups"] = concat(roll.groups);
}

KernelRoll roll_in(const Sections& host) {
  KernelRoll roll;
  if (!host.contains("roll")) return roll;
  Fields fields = decode_fields(host.at("roll")).value_or(Fields());
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2)
    roll.hashes.emplace_hint(roll.hashes.end(), std::move(fields[i]),
                             leading_number<std::size_t>(fields[i + 1]));
  if (host.contains("groups"))
    roll.groups = leading_number<std::size_t>(host.at("groups")).value_or(0);
  return roll;
}

bool can_mark_kernels(const Toolchain& toolchain) {
  return toolchain.release() > 1201;  // before, a function's name is not a constant
}

void mark_kernels(Pass& pass) { keep_only_group(pass, 1, 1); }

KernelRoll read_roll(const ptx::Outline& marked) {
  constexpr std::string_view mark = "// in another group: ";  // from stand_ins/groups.h
  KernelRoll roll;
  for (const auto& function : marked.functions) {
    if (!function.is_kernel || !function.body) continue;
    const auto hash = between(*function.body, mark, "\n").value_or("");
    roll.hashes.emplace(function.name, leading_number<std::size_t>(hash));
  }
  roll.choose_groups();
  return roll;
}

void keep_only(Pass& pass, const Selection& selection) {
  keep_only_group(pass, selection.remainder, selection.divisor);
  // The assembler leaves out the empty kernels, each of which would cost the driver time at a load.
  for (const std::string& symbol : selection.symbols)
    pass.options.push_back("--ptxas-options=--entry=" + symbol);
}

bool stands_alone(const JobResult& result, const Selection& selection) {
  const ptx::Outline outline = ptx::read_outline(result.ptx);
  const auto hashes = read_roll(outline).hashes;
  const auto has_its_body = [&](const std::string& symbol) {
    return hashes.contains(symbol) && !hashes.at(symbol);
  };
  return std::ranges::all_of(selection.symbols, has_its_body) && shares_nothing(outline);
}

bool shares_nothing(const ptx::Outline& outline) {
  return shared_variables(outline).empty() && !uses_function_pointers(outline);
}

}  // namespace cubinet::detail

#include "runtime/binary/given_binaries.hpp"

#include <bit>

#include "runtime/base/blockers.hpp"
#include "runtime/base/dtypes.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/binary/device_link.hpp"
#include "runtime/cubin/contents.hpp"
#include "runtime/nvrtc/compiler_log.hpp"
#include "runtime/ptx/outline.hpp"

namespace cubinet::detail {
namespace {

/// Of a type as the demangler spells it. `any` if it has none.
DType dtype_spelled(std::string_view type) {
  using enum DType;
  constexpr bool is_wide = sizeof(long) == 8;
  static const auto& known =
      *new std::map<std::string_view, DType>{{"bool", boolean},
                                             {"signed char", int8},
                                             {"unsigned char", uint8},
                                             {"short", int16},
                                             {"unsigned short", uint16},
                                             {"int", int32},
                                             {"unsigned int", uint32},
                                             {"long", is_wide ? int64 : int32},
                                             {"unsigned long", is_wide ? uint64 : uint32},
                                             {"long long", int64},
                                             {"unsigned long long", uint64},
                                             {"float", float32},
                                             {"double", float64},
                                             {"__half", float16},
                                             {"c10::Half", float16},
                                             {"__nv_bfloat16", bfloat16},
                                             {"c10::BFloat16", bfloat16}};
  return known.contains(type) ? known.at(type) : any;
}

/// `type` is empty for an `extern "C"` kernel.
Parameter parameter_spelled(const std::string& type, std::size_t size) {
  Parameter parameter{.name = {}, .type = type, .size = size};
  std::string_view bare = type;
  parameter.read_only = bare.starts_with("const ");
  bare.remove_prefix(parameter.read_only ? 6 : 0);
  if (bare.ends_with('*')) {
    parameter.kind = Parameter::Kind::pointer;
    parameter.dtype = dtype_spelled(bare.substr(0, bare.size() - 1));
    parameter.alignment = std::max(bits_of(parameter.dtype) / 8, 1U);
  } else if (bits_of(dtype_spelled(bare)) == size * 8) {
    parameter.kind = Parameter::Kind::scalar;
    parameter.dtype = dtype_spelled(bare);
  } else if (type.empty() || (bare == "char" && size == 1)) {
    if (type.empty()) parameter.type = concat(size, " bytes");
    if (size <= 8 && std::has_single_bit(size)) parameter.form = Parameter::Form::untyped;
  }
  return parameter;
}

KernelInfo describe_given(const cubin::Kernel& kernel) {
  auto [name, types] = read_symbol(kernel.symbol).value_or(SymbolName{kernel.symbol, {}});
  if (types.size() != kernel.parameter_sizes.size())
    types.assign(kernel.parameter_sizes.size(), "");
  KernelInfo info{{name, {}},
                  kernel.symbol,
                  kernel.registers,
                  kernel.shared_mem,
                  largest_block(kernel.registers, kernel.max_threads)};
  for (std::size_t i = 0; i < types.size(); ++i)
    info.signature.parameters.push_back(parameter_spelled(types[i], kernel.parameter_sizes[i]));
  return info;
}

/// PTX tells a real from an integer, though not an integer from a pointer.
void refine(Parameter& parameter, const ptx::Storage& declared) {
  if (parameter.form != Parameter::Form::untyped) return;
  if (is_one_of(declared.type, {"f32", "f64"})) {
    parameter = parameter_spelled(declared.type == "f32" ? "float" : "double", parameter.size);
  } else if (declared.type.starts_with('u') || declared.type.starts_with('s')) {
    parameter.dtype = DType::int64;
  }
}

}  // namespace

DeviceCode describe_cubin(std::string bytes, const std::string& file, const std::string& name) try {
  cubin::Elf elf(std::move(bytes));
  const cubin::Contents contents = cubin::read_contents(elf);
  DeviceCode code;
  auto& kernels = code.binary.kernels;
  for (const cubin::Kernel& kernel : contents.kernels) kernels.push_back(describe_given(kernel));
  const auto names = code.kernel_names();
  for (KernelInfo& each : kernels) {
    if (std::ranges::count(names, each.signature.name) > 1)
      each.signature.name = each.signature.to_string();
  }
  for (const auto& [symbol, size] : contents.variables) {
    const std::string own = read_symbol(symbol).value_or(SymbolName{symbol, {}}).name;
    code.variables.push_back({symbol, {own, "void*", Parameter::Kind::pointer, DType::any, size}});
  }
  if (!name.empty()) {
    const auto by_symbol = std::ranges::find(kernels, name, &KernelInfo::symbol);
    kernels = {by_symbol != kernels.end() ? *by_symbol
                                          : kernels[find_one(code.kernel_names(), name, "kernel")]};
  }
  code.binary.arch = Target{elf.capability()}.name();
  code.binary.cubin = std::move(elf).finish();
  return code;
} catch (const cubin::Damaged& error) {
  throw CompileError(concat(file, ' ', error.what(),
                            ".\nMake one with nvcc -cubin or cubinet compile -o. A fatbin will "
                            "not do."));
}

Sections assemble(const Compilation& compilation, const std::string& name) {
  const SourceFile& source = compilation.unit().tree.files()[0];
  Job job;
  job.headers["ptx"] = source.text;
  auto assembled = run_linker(compilation, job, compilation.target());
  // The driver assembles it for a GPU that nvJitLink does not know. The cubin then only describes
  // it.
  const bool needs_ptx = !assembled;
  if (const auto own = between(source.text, ".target sm_", "\n"); needs_ptx && own)
    assembled = run_linker(compilation, job, {leading_number(*own).value_or(0)});
  if (!assembled) refuse_newer_gpu(compilation);
  JobResult& result = *assembled;
  if (!has_compiled(result)) {
    std::vector<Blocker> blockers;
    for (const auto line : split(result.log, '\n')) {
      const int number = leading_number(between(line, ", line ", ";").value_or("")).value_or(0);
      for (const LoggedError& error : read_errors(line))
        blockers.push_back({{source.full_name(), number, 0, error.message}, Fault::user});
    }
    if (blockers.empty())
      blockers.push_back({{source.full_name(), 0, 0, std::string(trim(result.log))}, Fault::user});
    report_blockers(blockers, result.log);
  }
  DeviceCode code = describe_cubin(std::move(result.cubin), source.full_name(), name);
  code.binary.ptx = source.text;
  if (needs_ptx) code.binary.cubin = source.text;
  try {
    for (const ptx::Function& function : ptx::read_outline(source.text).functions) {
      const auto kernel =
          std::ranges::find(code.binary.kernels, function.name, &KernelInfo::symbol);
      if (kernel == code.binary.kernels.end()) continue;
      auto& parameters = kernel->signature.parameters;
      for (std::size_t i = 0; i < std::min(parameters.size(), function.parameters.size()); ++i)
        refine(parameters[i], function.parameters[i]);
    }
  } catch (const ptx::Unreadable&) {  // NOLINT(bugprone-empty-catch): the cubin's word stands
  }
  return to_sections(code);
}

void describe_linked(DeviceCode& linked, std::vector<DeviceCode> files) {
  const auto made = describe_cubin(linked.binary.cubin, "the linked code", {}).binary.kernels;
  for (std::size_t i = 0; i < files.size(); ++i) {
    linked.binary.ptx += files[i].binary.ptx;
    linked.binary.log += files[i].binary.log;
    for (KernelInfo& kernel : files[i].binary.kernels) {
      const auto found =
          std::ranges::find(made, linked.linked_name(i, kernel.symbol), &KernelInfo::symbol);
      if (found == made.end() ||
          std::ranges::count(linked.binary.kernels, found->symbol, &KernelInfo::symbol) != 0)
        continue;
      linked.binary.kernels.emplace_back(*found).signature = std::move(kernel.signature);
    }
    for (VariableInfo& variable : files[i].variables) {
      variable.symbol = linked.linked_name(i, variable.symbol);
      if (std::ranges::count(linked.variables, variable.symbol, &VariableInfo::symbol) == 0)
        linked.variables.push_back(std::move(variable));
    }
  }
  linked.renamings.clear();
}

}  // namespace cubinet::detail

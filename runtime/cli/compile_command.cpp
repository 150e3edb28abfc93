#include "runtime/base/registers.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/load/kernels.hpp"

namespace cubinet::detail {
namespace {

std::string output_as(const std::string& suffix, const Binary& binary,
                      const CommandContext& context) {
  if (suffix == ".ptx" && binary.ptx.empty())
    throw Error("no PTX was kept with this cubin.\nCompile it from its source, with no bundle.");
  if (suffix == ".sass" && !context.disassemble)
    throw Error("SASS needs cubinet's Python package.\nUse: python -m cubinet");
  return suffix == ".ptx"    ? binary.ptx
         : suffix == ".sass" ? context.disassemble(binary.cubin)
                             : binary.cubin;
}

/// The share of a multiprocessor's warps for which its 64K registers suffice, in per cent.
int occupancy_by_registers(int registers, int capability) {
  const int most_warps = capability == 75                                            ? 32
                         : (capability > 80 && capability < 90) || capability >= 110 ? 48
                                                                                     : 64;
  return std::min(warps_by_registers(registers), most_warps) * 100 / most_warps;
}

}  // namespace

int CompileCommand::run(const CommandContext& context) const {
  KernelRequest request{to_path(file), kernel, {.options = flags}};
  Settings settings = context.settings;
  settings.arch = arch;
  for (const auto& other : linked) request.linked.emplace_back(to_path(other));
  for (const auto& folder : folders) request.options.include_dirs.push_back(to_path(folder));
  for (const auto& define : defines)
    request.options.defines[define.substr(0, define.find('='))] =
        between(define, "=", "\n").value_or("1");
  const auto module = KernelSources(request).load(context.engine, settings, {}, Use::shared);
  const Binary& binary = module->code().binary;
  if (!output.empty())
    write_by_rename(to_path(output), output_as(suffix_of(to_path(output)), binary, context));

  std::string report =
      concat(file, ": ", binary.from_cache ? "cached" : "compiled", " for ", binary.arch, '\n');
  for (const auto& each : binary.kernels) {
    report += concat(
        each.signature.to_string(), "\n  ", each.registers, " registers, ", each.static_shared_mem,
        " bytes of shared memory, up to ", each.max_threads_per_block, " threads a block\n  ",
        each.spill_bytes, " bytes spilled; its registers allow an occupancy of ",
        occupancy_by_registers(each.registers, Target::parse(binary.arch).capability), "%\n");
    if (block == 0) continue;
    const int blocks = LoadedKernel(module, each.signature.name).occupancy(block, shared_mem, {});
    report += concat("  ", blocks, " blocks of ", block, " threads fit in a multiprocessor\n");
  }
  if (binary.kernels.empty())
    report += "no kernels; for a template, give --kernel 'name<arguments>'\n";
  print(report);
  return 0;
}

}  // namespace cubinet::detail

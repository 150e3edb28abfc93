#include "runtime/cli/commands.hpp"
#include "runtime/load/loaded_module.hpp"

namespace cubinet::detail {

int CompileCommand::run(const CommandContext& context) const {
  KernelRequest request{to_path(file), kernel, {.options = flags}};
  Settings settings = context.settings;
  settings.arch = arch;
  for (const auto& folder : folders) request.options.include_dirs.push_back(to_path(folder));
  for (const auto& define : defines)
    request.options.defines[define.substr(0, define.find('='))] =
        between(define, "=", "\n").value_or("1");
  const Binary binary = load_kernels(context.engine, request, settings, {}, true)->code().binary;
  if (!output.empty()) write_by_rename(to_path(output), binary.cubin);

  std::string report =
      concat(file, ": ", binary.from_cache ? "cached" : "compiled", " for ", binary.arch, '\n');
  for (const auto& each : binary.kernels) {
    report += concat(each.signature.to_string(), "\n  ", each.registers, " registers, ",
                     each.static_shared_mem, " bytes of shared memory, up to ",
                     each.max_threads_per_block, " threads a block\n");
  }
  if (binary.kernels.empty())
    report += "no kernels; for a template, give --kernel 'name<arguments>'\n";
  print(report);
  return 0;
}

}  // namespace cubinet::detail

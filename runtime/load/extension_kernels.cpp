#include "runtime/load/extension_kernels.hpp"

#include "runtime/base/symbol_names.hpp"
#include "runtime/cubin/contents.hpp"
#include "runtime/extension/cut_kernels.hpp"
#include "runtime/extension/host_object.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {

Plan ExtensionKernels::plan_for(std::size_t file) const {
  return {{files_.at(file)}, {}, Plan::Deferring::always};
}

std::vector<ExtensionKernels::Listed> ExtensionKernels::list() const {
  std::vector<Listed> all;
  for (std::size_t file = 0; file < files_.size(); ++file) {
    if (!files_[file].is_cuda) continue;
    const Products products = obtain(context_, plan_for(file));
    for (const DeviceEntity& each :
         report_in(products.files[0].host.value().entry.sections).entities) {
      if (!each.is_kernel) continue;
      all.push_back({read_symbol(each.symbol).value_or(SymbolName{each.symbol, {}}).name,
                     readable(each.symbol), files_[file].unit->tree.files()[0].name, file,
                     each.symbol});
    }
  }
  return all;
}

ExtensionKernels::Code ExtensionKernels::code_of(std::size_t file,
                                                 const std::string& symbol) const {
  const Plan plan = plan_for(file);
  const Sections host = obtain(context_, plan).files[0].host.value().entry.sections;
  Artifact artifact = plan.alone(0, symbol);
  artifact.kind.emplace_back("to inspect");
  if (!context_.toolchain) throw ToolchainError(context_.why_no_toolchain);
  auto built = build_artifact(context_, artifact, [&](Compilation& compilation) {
    compilation.adopt(lessons_in(host));
    return inspect_kernel(compilation, report_in(host), symbol);
  });
  if (!built) refuse_miss(context_, {artifact, context_.own_builder()});
  Sections& sections = built->entry.sections;
  Code code{std::move(sections.at("cubin")), std::move(sections.at("ptx")), sections.at("symbol")};
  for (const cubin::Kernel& each : cubin::read_contents(cubin::Elf(code.cubin)).kernels) {
    if (each.symbol == code.symbol) code.registers = each.registers;
  }
  if (const std::string& log = sections.at("log"); !log.empty())
    code.spill_bytes = read_resources(log, code.symbol).spill_bytes;
  return code;
}

}  // namespace cubinet::detail

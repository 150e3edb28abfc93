#include "runtime/compile/device_link.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/base/digest.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/kernel_pass.hpp"
#include "runtime/load/side_by_side.hpp"

namespace cubinet::detail {
namespace {

/// It lies beside NVRTC, or in a Python package of its own beside NVRTC's, and is named alike.
Path find_linker(const Toolchain& toolchain) {
  const std::string_view nvrtc = cuda_layout().nvrtc_prefix;
  const std::string prefix = concat(nvrtc.substr(0, nvrtc.find("nvrtc")), "nvJitLink");
  const Path beside = toolchain.library.parent_path();
  for (const Path& folder :
       {beside, toolchain.root().parent_path() / "nvjitlink" / beside.filename()}) {
    for (const Path& library : list_folder(folder, prefix)) {
      if (contains(to_text(library.filename()), concat(toolchain.major))) return library;
    }
  }
  throw ToolchainError(concat("-rdc=true needs nvJitLink, and there is none beside ",
                              to_text(toolchain.library), ".\nRun: ", toolchain.install_command()));
}

/// The other flags have done their work in the PTX.
Fields link_options(const Flags& flags) {
  Fields options;
  if (const auto most = flags.passed.find("--maxrregcount"); most != flags.passed.end())
    options.push_back("-maxrregcount=" + most->second);
  if (flags.passed.contains("--generate-line-info") || flags.passed.contains("--device-debug"))
    options.emplace_back("-lineinfo");
  for (const auto& option : flags.ptxas) options.push_back("-Xptxas=" + option);
  return options;
}

DeviceCode run_linker(const BuildContext& context, const Flags& flags,
                      std::vector<RelocatableFile> files) {
  DeviceCode code;
  code.renamings = resolve_device_symbols(files);
  Job job;
  job.kind = Job::Kind::link;
  job.options = link_options(flags);
  // It may be an earlier target than was asked for, if NVRTC is older than the GPU.
  std::string target;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].ptx.empty()) continue;
    target = trim(between(files[i].ptx, "\n.target", "\n").value_or(""));
    job.headers[concat(i, ' ', files[i].name)] = std::move(files[i].ptx);
  }
  job.options.push_back("-arch=" + target);
  const Path library = find_linker(*context.toolchain);
  JobResult result = context.workers->run(library, job, context.timeout, context.poll);
  if (result.status == JobResult::Status::bad_toolchain) {
    throw ToolchainError(concat("cannot link with ", to_text(library), ": ", result.log,
                                ".\nInstall an nvJitLink that is no older than NVRTC."));
  }
  if (result.status != JobResult::Status::compiled) {
    report_blockers(
        {{{{}, 0, 0, concat("the device code does not link:\n", trim(result.log))}, Fault::user}},
        result.log);
  }
  code.binary.cubin = std::move(result.cubin);
  return code;
}

}  // namespace

Built build_relocatable(const BuildContext& context, const Unit& unit) {
  const auto compile = [](Compilation& compilation) -> Sections {
    Pass pass = kernel_pass(compilation).to_ptx(compilation.target());
    pass.options.emplace_back("--relocatable-device-code=true");
    JobResult result = compilation.attempt(pass);
    if (result.status != JobResult::Status::compiled) compilation.fail(result);
    return {{"ptx", std::move(result.ptx)}, {"log", std::move(result.log)}};
  };
  return build_cached(context, unit, {"relocatable"}, compile);
}

DeviceCode link_device_code(const BuildContext& context, const CudaUnits& units,
                            const std::vector<Built>& objects) {
  Fields inputs;
  for (const Built& object : objects)
    inputs.insert(inputs.end(), {object.id.key, object.id.builder});
  const auto link = [&](Compilation& compilation) {
    std::vector<RelocatableFile> files(units.size());
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (units[i]) files[i] = {units[i]->tree.files()[0].name, objects[i].sections.at("ptx")};
    }
    return to_sections(
        run_linker(compilation.context(), compilation.unit().flags, std::move(files)));
  };
  // The entry is filed under the first CUDA file, whose flags are those of all.
  const Unit& first = **std::find_if(units.begin(), units.end(), [](auto& unit) { return unit; });
  return to_device_code(build_cached(context, first, {"link", digest_of(inputs)}, link),
                        context.target);
}

DeviceCode build_linked(const BuildContext& context, const CudaUnits& units) {
  std::vector<Built> objects(units.size());
  std::vector<BuildTask> tasks;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (!units[i]) continue;
    tasks.emplace_back(
        [&, i](const BuildContext& own) { objects[i] = build_relocatable(own, *units[i]); });
  }
  run_side_by_side(context, tasks);
  return link_device_code(context, units, objects);
}

}  // namespace cubinet::detail

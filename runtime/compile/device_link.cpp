#include "runtime/compile/device_link.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/kernel_pass.hpp"
#include "runtime/compile/run_report.hpp"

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
  throw ToolchainError(
      concat("linking device code, or loading PTX, needs nvJitLink, and there is none beside ",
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

}  // namespace

Pass relocatable_pass(const Compilation& compilation) {
  Pass pass = kernel_pass(compilation).to_ptx(compilation.target());
  pass.options.emplace_back("--relocatable-device-code=true");
  return pass;
}

Sections sections_of_relocatable(JobResult result) {
  return {{"ptx", std::move(result.ptx)}, {"log", std::move(result.log)}};
}

JobResult run_linker(const Compilation& compilation, Job job) {
  const CompileContext& context = compilation.context();
  job.kind = Job::Kind::link;
  const Fields options = link_options(compilation.unit().flags);
  job.options.insert(job.options.begin(), options.begin(), options.end());
  const Path library = find_linker(*context.toolchain);
  JobResult result = run_and_report(context, library, job, 1);
  if (result.status == JobResult::Status::bad_toolchain) {
    throw ToolchainError(concat("cannot link with ", to_text(library), ": ", result.log,
                                ".\nInstall an nvJitLink that is no older than NVRTC."));
  }
  return result;
}

DeviceCode link_device_code(const Compilation& compilation, std::vector<RelocatableFile> files) {
  DeviceCode code;
  code.renamings = resolve_device_symbols(files);
  Job job;
  // It may be an earlier target than was asked for, if NVRTC is older than the GPU.
  std::string target;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].ptx.empty()) continue;
    target = trim(between(files[i].ptx, "\n.target", "\n").value_or(""));
    job.headers[concat(i, ' ', files[i].name)] = std::move(files[i].ptx);
  }
  job.options.push_back("-arch=" + target);
  JobResult result = run_linker(compilation, std::move(job));
  if (!has_compiled(result)) {
    report_blockers(
        {{{{}, 0, 0, concat("the device code does not link:\n", trim(result.log))}, Fault::user}},
        result.log);
  }
  code.binary.cubin = std::move(result.cubin);
  return code;
}

}  // namespace cubinet::detail

#include "runtime/binary/device_link.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"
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

Sections sections_of_relocatable(JobResult result) {
  return {{"ptx", std::move(result.ptx)}, {"log", std::move(result.log)}};
}

std::optional<JobResult> run_linker(const Compilation& compilation, Job job, Target target) {
  const CompileContext& context = compilation.context();
  job.kind = Job::Kind::link;
  const Path library = find_linker(*context.toolchain);
  Fields numbers{target.number()};
  if (const int first = target.capability / 10 * 10;
      first != target.capability && target.follows(first))
    numbers.push_back(concat(first));
  for (const std::string& number : numbers) {
    job.options = link_options(compilation.unit().flags);
    job.options.push_back("-arch=sm_" + number);
    JobResult result = run_and_report(context, library, job, 1);
    if (result.status == JobResult::Status::bad_toolchain) {
      throw ToolchainError(concat("cannot link with ", to_text(library), ": ", result.log,
                                  ".\nInstall an nvJitLink that is no older than NVRTC."));
    }
    if (result.status != JobResult::Status::unknown_target) return result;
  }
  return std::nullopt;
}

void refuse_newer_gpu(const Compilation& compilation) {
  throw ToolchainError(concat(to_text(find_linker(*compilation.context().toolchain)),
                              " cannot make code for ", compilation.target().name(),
                              ", which is newer than it.\nInstall a later NVRTC and nvJitLink, "
                              "such as those of a torch for this GPU."));
}

std::string assemble_ptx(const Compilation& compilation, const std::string& ptx,
                         bool had_libdevice) {
  Job job;
  job.headers["ptx"] = ptx;
  auto result = run_linker(compilation, std::move(job), compilation.target());
  if (!result) return ptx;
  if (has_compiled(*result)) return std::move(result->cubin);
  Blocker blocker{{compilation.unit().tree.files()[0].full_name(), 0, 0,
                   concat("its kernels do not assemble:\n", trim(result->log))},
                  Fault::user};
  if (!had_libdevice && contains(result->log, "'__nv_")) {
    blocker.fault = Fault::toolchain;
    blocker.advice = "They need NVIDIA's libdevice. Run: pip install nvidia-nvvm";
  } else if (contains(result->log, "reference to '__")) {
    blocker.fault = Fault::cubinet;
    blocker.advice =
        "nvcc has that function built in, and Clang, which compiles this kernel, does not. Give "
        "the kernel only arguments whose types have names.";
  }
  report_blockers({blocker}, result->log);
}

DeviceCode link_device_code(const Compilation& compilation, std::vector<RelocatableFile> files) {
  DeviceCode code;
  code.renamings = resolve_device_symbols(files);
  Job job;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].ptx.empty()) continue;
    job.headers[concat(i, ' ', files[i].name)] = std::move(files[i].ptx);
  }
  auto linked = run_linker(compilation, std::move(job), compilation.target());
  if (!linked) refuse_newer_gpu(compilation);
  JobResult& result = *linked;
  if (!has_compiled(result)) {
    report_blockers(
        {{{{}, 0, 0, concat("the device code does not link:\n", trim(result.log))}, Fault::user}},
        result.log);
  }
  code.binary.cubin = std::move(result.cubin);
  return code;
}

}  // namespace cubinet::detail

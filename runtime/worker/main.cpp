// cubinet-worker LIBRARY: the only program that opens NVRTC or nvJitLink. It does its parent's
// jobs.
#include <algorithm>
#include <memory>
#include <optional>
#include <stdexcept>

#include "runtime/base/platform/process.hpp"
#include "runtime/base/platform/terminal.hpp"
#include "runtime/base/text.hpp"
#include "runtime/driver/driver_api.hpp"
#include "runtime/nvrtc/job.hpp"
#include "runtime/nvrtc/target.hpp"
#include "runtime/worker/assembler_threads.hpp"
#include "runtime/worker/link.hpp"
#include "runtime/worker/precompiled_head.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t stack_size = 256U << 20U;  // deep templates overflow an ordinary stack

/// The assembler reports its time, and on its kernels in the order in which its threads finish.
/// Equal inputs must give equal entries.
std::string repeatable(std::string_view log) {
  std::vector<std::string> parts(1);
  for (const auto line : split(log, '\n')) {
    if (line.starts_with("ptxas info") && contains(line, "Compile time =")) continue;
    if (contains(line, "redefinition for option 'gpu-name'")) continue;  // `adapt_target` means it
    if (line.starts_with("ptxas info") && contains(line, "Compiling entry")) parts.emplace_back();
    if (!line.empty() || parts.size() == 1) parts.back() += concat(line, '\n');
  }
  parts[0].resize(parts[0].size() - (parts.size() == 1 ? 1 : 0));
  std::sort(parts.begin() + 1, parts.end());
  return join(parts, "");
}

class Nvrtc : WorkerLibrary {
 public:
  using WorkerLibrary::WorkerLibrary;

  [[nodiscard]] JobResult compile(Job job) const {
    int major = 0;
    int minor = 0;
    require("nvrtcVersion", &major, &minor);
    const bool needs_ptx = adapt_target(job, major, minor);
    // NVRTC's own cache would initialise the driver, and keep a second copy of every result.
    if (std::pair(major, minor) >= std::pair(12, 9)) job.options.emplace_back("--no-cache");
    // The assembler then takes the kernels side by side, and gives each the same code as alone.
    const AssemblerThreads threads;
    if (std::pair(major, minor) >= std::pair(12, 8) && !contains(join(job.options, " "), "split-c"))
      job.options.push_back(threads.option());
    const PrecompiledHead head(*this, job);

    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const auto& [name, text] : job.headers) {
      names.push_back(name.c_str());
      texts.push_back(text.c_str());
    }
    void* program = nullptr;
    require("nvrtcCreateProgram", &program, job.source.c_str(), "cubinet.cu",
            static_cast<int>(names.size()), texts.data(), names.data());
    const auto destroy = [&](void* owned) { call("nvrtcDestroyProgram", &owned); };
    const std::unique_ptr<void, decltype(destroy)> owner(program, destroy);
    for (const auto& name : job.name_expressions)
      require("nvrtcAddNameExpression", program, name.c_str());

    const auto options = c_strings(job.options);
    const int status =
        call("nvrtcCompileProgram", program, static_cast<int>(options.size()), options.data());
    JobResult result{JobResult::Status::failed,
                     repeatable(head.finish(program, text(program, "nvrtcGetProgramLog")))};
    if (status != 0) return result;
    result.status = JobResult::Status::compiled;
    result.cubin = bytes(program, "nvrtcGetCUBIN");
    threads.erase_count(result.cubin);
    result.ptx = text(program, "nvrtcGetPTX");
    if (needs_ptx) result.cubin = result.ptx;
    for (const auto& name : job.name_expressions) {
      const char* lowered = "";
      require("nvrtcGetLoweredName", program, name.c_str(), &lowered);
      result.lowered_names.emplace_back(lowered);
    }
    return result;
  }

  [[nodiscard]] std::vector<int> capabilities() const {
    int count = 0;
    require("nvrtcGetNumSupportedArchs", &count);
    std::vector<int> supported(static_cast<std::size_t>(count));
    require("nvrtcGetSupportedArchs", supported.data());
    return supported;
  }

 private:
  [[nodiscard]] std::string bytes(void* program, const std::string& getter) const {
    std::size_t size = 0;
    require(getter + "Size", program, &size);
    std::string result(size, '\0');
    if (size > 0) require(getter, program, result.data());
    return result;
  }

  [[nodiscard]] std::string text(void* program, const std::string& getter) const {
    std::string result = bytes(program, getter);
    std::erase(result, '\0');
    return result;
  }

  /// The GPU's own target or, if it is newer than NVRTC, the first of the latest family before it.
  [[nodiscard]] int nearest_target(int capability, const std::string& version) const {
    const std::vector<int> supported = capabilities();
    int family = 0;
    for (const int each : supported) {
      if (each == capability) return each;
      if (each < capability && each % 10 == 0) family = std::max(family, each);
    }
    if (family != 0) return family;
    std::string message = concat("NVRTC ", version, " does not know sm_", capability, ", only");
    for (const int each : supported) message += concat(" sm_", each);
    throw std::runtime_error(message);
  }

  /// Puts in that target, and the job's virtual one if NVRTC knows it. Returns whether the driver
  /// must then be given PTX, since the GPU runs no cubin of NVRTC's.
  bool adapt_target(Job& job, int major, int minor) const {
    const int nearest = nearest_target(job.capability, concat(major, '.', minor));
    const auto option = std::ranges::find_if(job.options, [](const std::string& each) {
      return each.starts_with("--gpu-architecture=");
    });
    if (option == job.options.end()) return false;
    const std::string real =
        nearest == job.capability ? option->substr(option->find('_') + 1) : concat(nearest);
    std::string read_as = real;
    if (const int listed = leading_number(job.virtual_target).value_or(0);
        listed <= nearest && std::ranges::count(capabilities(), listed) != 0) {
      const bool knows_families = std::pair(major, minor) >= std::pair(12, 9);
      read_as = knows_families ? job.virtual_target : concat(listed);
    }
    const bool wants_cubin = contains(*option, "=sm_");
    const bool gets_cubin = wants_cubin && Target{job.capability}.follows(nearest);
    *option = concat("--gpu-architecture=", gets_cubin ? "sm_" : "compute_", read_as);
    if (gets_cubin && read_as != real)
      job.options.push_back("--ptxas-options=--gpu-name=sm_" + real);
    return wants_cubin && !gets_cubin;
  }
};

JobResult find_gpu(const WorkerLibrary& driver) {
  int device = 0;
  int major = 0;
  int minor = 0;
  driver.require("cuInit", 0U);
  driver.require("cuDeviceGet", &device, 0);
  driver.require("cuDeviceGetAttribute", &major, cuda::device_attribute::capability_major, device);
  driver.require("cuDeviceGetAttribute", &minor, cuda::device_attribute::capability_minor, device);
  return {JobResult::Status::compiled, concat(major * 10 + minor)};
}

std::string answer(const Path& library, std::string_view request) {
  try {
    Job job = decode_job(request);
    if (job.kind == Job::Kind::link)
      return encode(link_job(WorkerLibrary(library), std::move(job)));
    if (job.kind == Job::Kind::find_gpu) return encode(find_gpu(WorkerLibrary(library)));
    if (job.kind == Job::Kind::list_targets) {
      std::string lines;
      for (const int each : Nvrtc(library).capabilities()) lines += concat(each, '\n');
      return encode(JobResult{JobResult::Status::compiled, lines});
    }
    // NVRTC opens its builtins by bare name, which finds them only if they are loaded already.
    if (!job.builtins.empty()) const SharedLibrary preloaded(to_path(job.builtins));
    if (!job.folder.empty()) std::filesystem::current_path(to_path(job.folder));
    return encode(Nvrtc(library).compile(std::move(job)));
  } catch (const std::exception& error) {
    return encode(JobResult{JobResult::Status::bad_toolchain, error.what()});
  }
}

}  // namespace
}  // namespace cubinet::detail

int main(int argc, char** argv) {
  using namespace cubinet::detail;
  const Fields arguments = program_arguments(argc, argv);
  if (arguments.size() != 1) {
    print_error("cubinet starts this program itself.\n");
    return 2;
  }
  unset_variable("NVRTC_APPEND_FLAGS");  // NVRTC would obey it, and no key has it
  serve_parent(
      [&](std::string_view request, const Tell&) { return answer(to_path(arguments[0]), request); },
      stack_size, workers_idle_limit);
}

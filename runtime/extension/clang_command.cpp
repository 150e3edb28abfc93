#include "runtime/extension/clang_command.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/host.hpp"
#include "runtime/base/text.hpp"
#include "runtime/extension/clang_source.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

/// g++ takes these with a warning at most.
constexpr std::string_view leniencies =
    "-w -Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal "
    "-Wno-invalid-constexpr "
    "-Wno-missing-template-arg-list-after-template-kw -Wno-address-of-temporary -fgnu-keywords "
    "-fconstexpr-steps=100000000";

/// A source that only torch's build has compiled was never optimised, and may rely on that.
constexpr std::string_view cautions =
    "-fno-strict-return -fno-delete-null-pointer-checks -fno-finite-loops";

void add_words(std::string_view words, Fields& options) {
  for (const auto word : split(words, ' ')) options.emplace_back(word);
}

/// The GPU's own target if Clang knows it, and otherwise the latest before it.
std::string target_for_clang(const Unit& unit, Target gpu) {
  const std::string listed = unit.virtual_target(gpu);
  const int wanted = leading_number(listed).value_or(gpu.capability);
  int known = 50;
  for (const int each :
       {52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121})
    known = each <= wanted ? each : known;
  const bool is_specific =
      known == wanted && (listed.empty() ? gpu.number() : listed).ends_with('a');
  return concat("sm_", known, is_specific ? "a" : "");
}

/// The version of PTX that came with the toolchain's release, as far as Clang knows them.
int ptx_version(const Toolchain& toolchain) {
  if (toolchain.major > 12) return 90;
  return 80 + std::min(toolchain.minor > 5 ? toolchain.minor - 1 : toolchain.minor, 8);
}

/// It comes with a toolkit, with NVIDIA's NVVM package, and with Triton, which torch brings.
std::string find_libdevice(const Toolchain& toolchain) {
  std::vector<Path> folders{toolchain.root() / "nvvm/libdevice"};
  for (const Path& packages : toolchain.package_dirs) {
    folders.insert(folders.end(), {packages / "nvidia/cuda_nvcc/nvvm/libdevice",
                                   packages / "triton/backends/nvidia/lib"});
  }
  for (const Path& folder : folders) {
    if (is_file(folder / "libdevice.10.bc")) return to_text(folder / "libdevice.10.bc");
  }
  return {};
}

void add_host_options(const Flags& flags, Fields& options) {
  const auto is_fast = [](const std::string& each) {
    return is_one_of(each, {"-O2", "-O3", "-Ofast"});
  };
  const bool was_optimised = std::ranges::any_of(flags.host_options, is_fast);
  add_words(was_optimised ? "-ffp-contract=fast" : "-ffp-contract=off -fno-strict-aliasing",
            options);
  // With DWARF 5, binutils 2.40, and so perf, names the wrong file.
  add_words(
      "-gdwarf-4 -gline-tables-only -fdebug-info-for-profiling -ffunction-sections -fdata-sections",
      options);
  options.insert(options.end(), flags.switches.begin(), flags.switches.end());
  options.insert(options.end(), flags.host_options.begin(), flags.host_options.end());
}

void add_device_options(const Flags& flags, Fields& options) {
  const auto is = [&](const char* name, const char* value) {
    return flags.passed.contains(name) && flags.passed.at(name) == value;
  };
  const bool is_fast = flags.passed.contains("--use_fast_math");
  add_words("-O3 -fvisibility=default", options);
  options.emplace_back(is("--fmad", "false") ? "-ffp-contract=off" : "-ffp-contract=fast");
  if (is_fast) options.emplace_back("-fgpu-approx-transcendentals");
  if (is_fast || is("--ftz", "true")) options.emplace_back("-fgpu-flush-denormals-to-zero");
  if (flags.passed.contains("--generate-line-info")) options.emplace_back("-gline-directives-only");
}

}  // namespace

Path find_sysroot() {
  const Path folder = workers_folder() / "sysroot";
  if (is_folder(folder)) return folder;
  throw ToolchainError(
      "this cubinet has no compiler for an extension's host code, since it was built with "
      "CUBINET_CLANG=OFF.\nInstall its wheel, or build it again without that option.");
}

Fields common_options(int standard, std::optional<std::string> gpu, bool for_the_device) {
  Fields options{concat("--target=", host_processor, '-', host_target.triple),
                 concat("-std=c++", standard), concat("-resource-dir=", sysroot_folder),
                 concat("-I", job_folder)};
  add_words(
      "--no-default-config -nostdinc -O2 -pthread -fno-addrsig "
      "-ffile-compilation-dir=. -ferror-limit=50 -Xclang -fno-pch-timestamp",
      options);
  add_words(host_target.clang_options, options);
  add_words(leniencies, options);
  add_words(cautions, options);
  const auto add_folder = [&](std::string_view flag, std::string_view name) {
    options.push_back(concat(flag, sysroot_folder, "include/", name));
  };
  add_folder("-isystem", "ours");
  if (gpu) add_folder("-isystem", "clang/cuda_wrappers");
  for (const char* name : {"c++", "clang", "c"}) add_folder("-isystem", name);
  add_folder("-idirafter", "fallback");
  if (!gpu) {
    add_words("-x c++", options);
    return options;
  }
  // With no version of CUDA known, a launch would ask for `cudaConfigureCall`.
  add_words(
      "-x cuda -nocudainc -nocudalib --no-offload-new-driver -Xclang -target-sdk-version=12.0",
      options);
  options.insert(options.end(), {for_the_device ? "--cuda-device-only" : "--cuda-host-only",
                                 "--offload-arch=" + *gpu});
  return options;
}

std::string precompiled_header(std::string_view layer, int standard) {
  return concat(layer, standard, ".pch");
}

void use_precompiled_header(std::string_view layer, int standard, Fields& options) {
  options.insert(options.end(), {"-Xclang", "-include-pch", "-Xclang",
                                 concat(sysroot_folder, precompiled_header(layer, standard))});
}

Fields host_dialect(const Flags& flags) {
  Fields fields = flags.host_options;
  if (std::ranges::any_of(fields,
                          [](const std::string& each) { return each.ends_with("=native"); }))
    fields.push_back(digest(describe_processor()));
  return fields;
}

Job clang_job(const CompileContext& context, const Unit& unit, bool is_cuda, Job::Kind kind,
              const std::string& more_words) {
  const Toolchain& toolchain = *context.toolchain;
  const Flags& flags = unit.flags;
  const bool for_the_device = kind == Job::Kind::device_ptx;
  const std::string gpu = target_for_clang(unit, context.target);
  // The precompiled headers are for the usual types.
  const bool may_precompile =
      !for_the_device && std::ranges::none_of(flags.switches, [](const std::string& each) {
        return each.ends_with("signed-char") || each == "-fshort-enums";
      });
  ClangSource source = clang_source(
      toolchain, unit,
      {is_cuda, for_the_device, may_precompile, leading_number(gpu.substr(3)).value(), more_words});

  Job job;
  job.kind = kind;
  job.source = std::move(source.text);
  job.headers = std::move(source.headers);
  // torch's precompiled header is CUDA's too, so that one serves both kinds of file.
  job.options = common_options(
      flags.standard, source.layer.empty() ? std::nullopt : std::optional(gpu), for_the_device);
  if (may_precompile && !source.layer.empty())
    use_precompiled_header(source.layer, flags.standard, job.options);
  for (const Path& folder : toolchain.include_dirs) {
    job.options.push_back(concat("-isystem", cuda_folders, job.folders.size()));
    job.folders.push_back(to_text(folder));
  }
  if (is_cuda) job.options.push_back(concat("--cuda-feature=+ptx", ptx_version(toolchain)));
  if (is_cuda && flags.relocatable) job.options.emplace_back("-fgpu-rdc");
  (for_the_device ? add_device_options : add_host_options)(flags, job.options);
  if (for_the_device) job.builtins = find_libdevice(toolchain);
  return job;
}

}  // namespace cubinet::detail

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
    "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal "
    "-Wno-invalid-constexpr "
    "-Wno-missing-template-arg-list-after-template-kw -Wno-address-of-temporary -fgnu-keywords "
    "-fconstexpr-steps=100000000";

/// gcc 12 takes the same in C.
constexpr std::string_view options_of_c =
    "-x c -Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion "
    "-Wno-incompatible-pointer-types -Wno-incompatible-function-pointer-types";

/// A source that only torch's build has compiled was never optimised, and may rely on that.
constexpr std::string_view cautions =
    "-fno-strict-return -fno-delete-null-pointer-checks -fno-finite-loops";

constexpr const char* precompiled_source = "cubinet/precompiled.h";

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
  add_words("-O3 -fvisibility=default -Wno-return-mismatch", options);
  options.emplace_back(is("--fmad", "false") ? "-ffp-contract=off" : "-ffp-contract=fast");
  if (is_fast) options.emplace_back("-fgpu-approx-transcendentals");
  if (is_fast || is("--ftz", "true")) options.emplace_back("-fgpu-flush-denormals-to-zero");
  if (flags.passed.contains("--generate-line-info")) options.emplace_back("-gline-directives-only");
}

int capability_for_clang(const Unit& unit, Target gpu) {
  return leading_number(target_for_clang(unit, gpu).substr(3)).value();
}

/// Mounts a folder, and returns the name under which Clang finds it.
std::string mount(const Path& folder, std::string_view parent, Job& job) {
  job.folders.push_back(to_text(folder));
  return concat(parent, job.folders.size() - 1);
}

void add_installed_headers(const Installed& installed, Job& job) {
  // Clang 18 and later mangle some templates otherwise than libtorch's g++ did.
  add_words("-fclang-abi-compat=17 -D__CUBINET_INSTALLED_HEADERS", job.options);
  for (const Path& folder : installed.include_dirs())
    job.options.push_back("-isystem" + mount(folder, installed_folders, job));
  // Debian's pyconfig.h only leads to the one for this processor.
  const std::string own = concat(host_processor, "-linux-gnu/", installed.python, "/pyconfig.h");
  if (auto text = read_file(installed.python_headers.parent_path() / own))
    job.headers[own] = std::move(*text);
}

void add_precompiled_header(const ClangRun& run, std::string text, Job& job) {
  // Whoever uses it must still find the file that it was made from.
  job.headers[precompiled_source] = std::move(text);
  if (run.kind == Job::Kind::precompile) {
    job.folder = to_text(run.precompiled);
    job.options.insert(job.options.end(), {"-fno-temp-file", "-fpch-instantiate-templates",
                                           concat(job_folder, precompiled_source)});
  } else {
    const std::string folder = mount(run.precompiled.parent_path(), installed_folders, job);
    job.options.insert(job.options.end(),
                       {"-Xclang", "-include-pch", "-Xclang",
                        concat(folder, '/', to_text(run.precompiled.filename()))});
  }
}

}  // namespace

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

Path find_sysroot() {
  const Path folder = workers_folder() / "sysroot";
  if (is_folder(folder)) return folder;
  throw ToolchainError(
      "this cubinet has no compiler for an extension's host code, since it was built with "
      "CUBINET_CLANG=OFF.\nInstall its wheel, or build it again without that option.");
}

Fields common_options(int standard, std::optional<std::string> gpu, bool for_the_device) {
  Fields options{concat("--target=", host_processor, '-', host_target.triple),
                 standard == standard_of_c ? "-std=gnu17" : concat("-std=c++", standard),
                 concat("-resource-dir=", sysroot_folder), concat("-I", job_folder)};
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
  if (standard != standard_of_c) add_folder("-isystem", "c++");
  for (const char* name : {"clang", "c"}) add_folder("-isystem", name);
  add_folder("-idirafter", "fallback");
  if (!gpu) {
    add_words(standard == standard_of_c ? options_of_c : "-x c++", options);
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
  if (flags.installed) fields.push_back(flags.installed->identity);
  if (flags.is_strict()) fields.emplace_back("strict");
  return fields;
}

Job::Host host_of(const Flags& flags) {
  if (!flags.installed) return Job::Host::stand_ins;
  return flags.installed->torch.empty() ? Job::Host::nothing : Job::Host::libtorch;
}

std::string support_name(Job::Host host) {
  constexpr std::array names{"support", "libtorch_support", "nothing_support"};
  return names.at(static_cast<std::size_t>(host));
}

std::optional<std::string> installed_header_text(const CompileContext& context, const Unit& unit,
                                                 bool is_cuda) {
  if (host_of(unit.flags) != Job::Host::libtorch) return std::nullopt;
  return precompiled_text(*context.toolchain, unit, is_cuda,
                          capability_for_clang(unit, context.target));
}

Job clang_job(const CompileContext& context, const Unit& unit, const ClangRun& run) {
  const Toolchain& toolchain = *context.toolchain;
  const Flags& flags = unit.flags;
  const bool for_the_device = run.kind == Job::Kind::device_ptx;
  const std::string gpu = target_for_clang(unit, context.target);
  // The stand-ins' precompiled headers are for the usual types.
  const bool may_precompile = !for_the_device && !flags.installed &&
                              std::ranges::none_of(flags.switches, [](const std::string& each) {
                                return each.ends_with("signed-char") || each == "-fshort-enums";
                              });
  ClangSource source =
      clang_source(toolchain, unit,
                   {run.is_cuda, for_the_device, may_precompile,
                    capability_for_clang(unit, context.target), run.more_words, run.may_be_lean});

  Job job;
  job.kind = run.kind;
  job.host = host_of(flags);
  job.source = std::move(source.text);
  job.headers = std::move(source.headers);
  // The stand-ins' precompiled header is CUDA's too, so that one serves both kinds of file.
  job.options =
      common_options(run.is_c ? standard_of_c : flags.standard,
                     source.layer.empty() ? std::nullopt : std::optional(gpu), for_the_device);
  if (may_precompile && !source.layer.empty())
    use_precompiled_header(source.layer, flags.standard, job.options);
  for (const Path& folder : toolchain.include_dirs)
    job.options.push_back("-isystem" + mount(folder, cuda_folders, job));
  if (run.is_cuda) job.options.push_back(concat("--cuda-feature=+ptx", ptx_version(toolchain)));
  if (run.is_cuda && flags.relocatable) job.options.emplace_back("-fgpu-rdc");
  (for_the_device ? add_device_options : add_host_options)(flags, job.options);
  if (for_the_device) job.builtins = find_libdevice(toolchain);
  if (flags.installed) add_installed_headers(*flags.installed, job);
  if (run.precompiled.empty()) return job;
  // A header that an earlier run has found may rule it out.
  if (auto text = installed_header_text(context, unit, run.is_cuda))
    add_precompiled_header(run, std::move(*text), job);
  return job;
}

}  // namespace cubinet::detail

#include "runtime/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>

#include "runtime/platform/files.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {
namespace {

struct CompileCommand {
  std::string file;
  std::string kernel;
  std::string arch;
  std::string output;
  std::vector<std::string> defines;
  std::vector<std::string> folders;
  std::vector<std::string> flags;

  void declare(CLI::App& command) {
    command.add_option("FILE", file, "A CUDA source file")->required();
    command.add_option("FLAGS", flags, "nvcc's flags, after --");
    command.add_option("--kernel", kernel, "Only this kernel, such as 'scale<float>'");
    command.add_option("--arch", arch, "The target, such as sm_86, in place of the GPU's");
    command.add_option("-D", defines, "Define a macro")->allow_extra_args(false);
    command.add_option("-I", folders, "Search a folder for headers")->allow_extra_args(false);
    command.add_option("-o", output, "Also write the cubin to this file");
  }

  void run(const Runtime& runtime) const {
    Options options{.options = flags};
    for (const auto& folder : folders) options.include_dirs.push_back(to_path(folder));
    for (const auto& define : defines) {
      options.defines[define.substr(0, define.find('='))] =
          between(define, "=", "\n").value_or("1");
    }
    const Binary binary = runtime.compile_kernel(to_path(file), kernel, options, arch);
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
    std::fputs(report.c_str(), stdout);
  }
};

}  // namespace

int run_command_line(std::vector<std::string> arguments, const Settings& settings) {
  CLI::App app("Compiles CUDA source with NVRTC, into a cache.", "cubinet");
  app.set_version_flag("--version", "cubinet " CUBINET_VERSION);
  app.require_subcommand(1);
  CompileCommand compile;
  compile.declare(
      *app.add_subcommand("compile", "Compile a file; print signatures and resource use"));

  // The Python package handles these, before this function is reached.
  const CLI::App* install =
      app.add_subcommand("install", "Install a setup.py project with no compiler")
          ->prefix_command();
  const CLI::App* run =
      app.add_subcommand("run", "Run SCRIPT or -m MODULE with torch's extension builder replaced")
          ->prefix_command();

  std::reverse(arguments.begin(), arguments.end());
  try {
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  try {
    if (run->parsed() || install->parsed())
      throw Error("this command needs cubinet's Python package.\nUse: python -m cubinet");
    compile.run(Runtime(settings));
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "cubinet: %s\n", error.what());
    return 1;
  }
  std::fflush(stdout);
  return 0;
}

}  // namespace cubinet::detail

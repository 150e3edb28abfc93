#include "runtime/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <iostream>

#include "runtime/load/saved_log.hpp"

namespace cubinet::detail {
namespace {

void declare(CLI::App& app, CompileCommand& command) {
  app.add_option("FILE", command.file, "A CUDA source file, PTX or a cubin")->required();
  app.add_option("FLAGS", command.flags, "nvcc's flags, after --");
  app.add_option("--kernel", command.kernel, "Only this kernel, such as 'scale<float>'");
  app.add_option("--arch", command.arch, "The target, such as sm_86, in place of the GPU's");
  app.add_option("-D", command.defines, "Define a macro")->allow_extra_args(false);
  app.add_option("-I", command.folders, "Search a folder for headers")->allow_extra_args(false);
  app.add_option("-o", command.output, "Also write the cubin, or a .ptx or .sass, to this file");
  app.add_option("--link", command.linked, "Link this source's device code too")
      ->allow_extra_args(false);
  app.add_option("--block", command.block, "Ask the GPU how many blocks of this size it can hold");
  app.add_option("--shared-mem", command.shared_mem, "Those blocks' dynamic shared memory");
}

void declare_targets(CLI::App& app, std::vector<std::string>& archs) {
  app.add_option("--arch", archs, "The targets, such as sm_80,sm_90 or all, in place of the GPU's")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void declare(CLI::App& app, PrewarmCommand& command) {
  app.add_option("MANIFEST", command.manifest, "A JSON list of loads")->required();
  declare_targets(app, command.archs);
  app.add_option("--bundle", command.bundle, "Also write everything to this file");
  app.add_option("--kernels", command.kernels,
                 "Of a large extension: all, or those that CUBINET_RECORD saw launched")
      ->check(CLI::IsMember({"all", "recorded"}));
}

void declare(CLI::App& app, ExportCommand& command) {
  app.add_option("MANIFEST", command.manifest, "A JSON list of loads")->required();
  app.add_option("-o", command.folder, "The folder to write to")->required();
  declare_targets(app, command.archs);
}

void declare(CLI::App& app, CacheCommand& command) {
  app.require_subcommand(1);
  const auto add = [&](const char* name, const char* help) {
    CLI::App* action = app.add_subcommand(name, help);
    action->preparse_callback([&command, name](std::size_t) { command.action = name; });
    action->add_flag("--json", command.json, "Report as JSON");
    return action;
  };
  add("list", "List the entries, least recently used first");
  add("stats", "Show the store's folder, size and limit");
  add("verify", "Check every entry, remove damaged ones, and rebuild the index");
  add("prune", "Remove the least recently used entries")
      ->add_option("--size", command.size, "What may remain, such as 2G; by default, the limit");
  add("clear", "Remove every entry");
}

void declare(CLI::App& app, BundleCommand& command) {
  CLI::App* list = app.require_subcommand(1)->add_subcommand("list", "Check and list its entries");
  list->add_option("FILE", command.file, "A bundle")->required();
  list->add_flag("--json", command.json, "Report as JSON");
  CLI::App* check =
      app.add_subcommand("check", "Succeed only if it serves every load of a manifest");
  check->add_option("FILE", command.file, "A bundle")->required();
  check->add_option("MANIFEST", command.manifest, "A JSON list of loads")
      ->required()
      ->check(CLI::ExistingFile);
  declare_targets(*check, command.archs);
}

/// CLI11 would say only that a command is required.
void refuse_unknown_commands(const CLI::App& app, std::span<const std::string> words) {
  if (words.empty() || words[0].starts_with('-') || app.get_require_subcommand_min() == 0) return;
  Fields names;
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    if (command->get_name() == words[0]) return refuse_unknown_commands(*command, words.subspan(1));
    names.push_back(command->get_name());
  }
  throw CLI::ParseError(
      concat(app.get_name(), " has no command '", words[0], "'.\nUse one of: ", join(names, ", ")),
      CLI::ExitCodes::ExtrasError);
}

}  // namespace

int run_command_line(std::vector<std::string> arguments, const CommandContext& context) {
  CLI::App app("Compiles CUDA source with NVRTC, into a cache.", "cubinet");
  app.set_version_flag("--version", "cubinet " CUBINET_VERSION);
  app.require_subcommand(1);
  int status = 0;
  const auto add = [&](const char* name, const char* help, auto& command) {
    declare(*app.add_subcommand(name, help)->callback([&] { status = command.run(context); }),
            command);
  };
  CompileCommand compile;
  PrewarmCommand prewarm;
  ExportCommand exporting;
  CacheCommand cache;
  BundleCommand bundle;
  add("compile", "Compile a file; print signatures and resource use", compile);
  add("prewarm", "Compile everything that a manifest lists", prewarm);
  add("export", "Write a manifest's extensions for a libtorch program with no Python", exporting);
  add("cache", "Inspect or maintain the store", cache);
  add("bundle", "Inspect or check a bundle", bundle);
  app.add_subcommand("doctor", "Check torch, the GPU, NVRTC, its headers and the cache")
      ->callback([&] { status = run_doctor(context); });

  // The Python package handles these, before this function is reached.
  const auto needs_python = [] {
    throw Error("this command needs cubinet's Python package.\nUse: python -m cubinet");
  };
  app.add_subcommand("run", "Run any command with torch's extension builder replaced")
      ->prefix_command()
      ->callback(needs_python);
  app.add_subcommand("install", "Install packages as pip does, with no compiler")
      ->prefix_command()
      ->callback(needs_python);
  app.add_subcommand("enable", "Replace that builder in every later Python of this environment")
      ->callback(needs_python);
  app.add_subcommand("disable", "Undo enable")->callback(needs_python);

  try {
    refuse_unknown_commands(app, arguments);
    std::reverse(arguments.begin(), arguments.end());
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    status = app.exit(error) == 0 ? 0 : 2;
  } catch (const CompileError& error) {
    print_error(concat("cubinet: ", message_with_saved_log(error), '\n'));
    status = 1;
  } catch (const std::runtime_error& error) {
    print_error(concat("cubinet: ", error.what(), '\n'));
    status = 1;
  }
  std::cout.flush();
  return status;
}

}  // namespace cubinet::detail

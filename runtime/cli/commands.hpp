// Each command's options, and its work. `run` returns the exit status, or throws.
#pragma once

#include "runtime/base/platform/terminal.hpp"
#include "runtime/base/text.hpp"
#include "runtime/load/engine.hpp"

#include <tuple>

namespace cubinet::detail {

/// What the Python package knows of its environment.
struct PythonSurvey {
  std::string install_command = "pip install";
  std::vector<std::tuple<std::string, std::string, std::string>>
      findings{};  ///< verdict, subject and text
};

struct CommandContext {
  std::shared_ptr<Engine> engine;
  Settings settings;
  /// Gives the SASS of a cubin. It may be empty.
  std::function<std::string(const std::string& cubin)> disassemble{};
  // These may be empty too.
  std::function<PythonSurvey()> survey_python{};
  std::function<std::string()> torch_version{};
};

struct CompileCommand {
  std::string file;
  std::string kernel;
  std::string arch;
  std::string output;
  std::vector<std::string> defines;
  std::vector<std::string> folders;
  std::vector<std::string> flags;
  std::vector<std::string> linked;
  std::int64_t block = 0;
  std::int64_t shared_mem = 0;

  [[nodiscard]] int run(const CommandContext& context) const;
};

struct PrewarmCommand {
  std::string manifest;
  std::vector<std::string> archs;
  std::string bundle;
  std::string kernels = "all";

  [[nodiscard]] int run(const CommandContext& context) const;
};

struct ExportCommand {
  std::string manifest;
  std::vector<std::string> archs;
  std::string folder;

  [[nodiscard]] int run(const CommandContext& context) const;
};

struct CacheCommand {
  std::string action;
  std::string size;
  bool json = false;

  [[nodiscard]] int run(const CommandContext& context) const;
};

struct BundleCommand {
  std::string file;
  bool json = false;
  std::string manifest;  ///< to check it against. With none, its entries are listed
  std::vector<std::string> archs;

  [[nodiscard]] int run(const CommandContext& context) const;

 private:
  void list() const;
  void check(const CommandContext& context) const;
};

/// A manifest's. An extension that names no torch gets the installed one's version.
std::vector<Request> loads_in(const std::string& manifest, const CommandContext& context);
/// Those that `--arch` names, or else the variables', or else the GPU's.
std::vector<Target> targets_named(const std::vector<std::string>& archs,
                                  const CommandContext& context);

int run_doctor(const CommandContext& context);

}  // namespace cubinet::detail

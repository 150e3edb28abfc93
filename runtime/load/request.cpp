#include "runtime/load/request.hpp"

#include "runtime/base/platform/host.hpp"
#include "runtime/base/text.hpp"
#include "runtime/diagnosis/missing_header.hpp"
#include "runtime/extension/clang_command.hpp"
#include "runtime/headers/stand_ins.hpp"

#include <array>

namespace cubinet::detail {
namespace {

/// The major, minor and patch numbers. One that is not given is 0.
std::array<int, 3> torch_release(const ExtensionRequest& request) {
  auto parts = split(request.torch_version, '.');
  parts.resize(3);
  std::array<int, 3> numbers{};
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = leading_number(parts[i]).value_or(0);
  return numbers;
}

/// Defined only in the files that mention them, so that the others' keys do not depend on them.
std::map<std::string, std::string> optional_macros(const ExtensionRequest& request,
                                                   const Flags& flags) {
  const auto part = [&](std::size_t index) { return concat(torch_release(request)[index]); };
  std::map<std::string, std::string> macros{
      {"TORCH_EXTENSION_NAME", request.name.substr(request.name.rfind('.') + 1)}};
  if (!request.torch_version.empty()) {
    macros.insert({{"TORCH_VERSION_MAJOR", part(0)},
                   {"TORCH_VERSION_MINOR", part(1)},
                   {"TORCH_VERSION_PATCH", part(2)}});
  }
  if (flags.per_thread_stream) macros.emplace("CUDA_API_PER_THREAD_DEFAULT_STREAM", "1");
  return macros;
}

/// Those that g++ searches unasked.
void add_system_folders(Flags& flags) {
  const bool has_framework = host_of(flags) != Job::Host::nothing;
  flags.search.keeps_pybind11 = !has_framework;
  flags.search.serves_outsiders = flags.installed != nullptr;
  if (host_system != "linux") return;
  flags.search.system_folders = {
      "/usr/local/include", concat("/usr/include/", host_processor, "-linux-gnu"), "/usr/include"};
  flags.search.is_built_in = [has_framework](const std::string& name) {
    if (has_framework && stand_in_for(name)) return true;
    const Path sysroot = workers_folder() / "sysroot/include";
    const auto is_in = [&](const char* folder) {
      return is_file(sysroot / folder / to_path(name));
    };
    return std::ranges::any_of(std::array{"c", "c++", "clang"}, is_in);
  };
}

/// One of torch's rarer headers may include the user's, as `pybind11/eigen.h` does.
void add_what_torch_includes(const Path& folder, FileShelf& shelf, SourceTree& tree) {
  std::set<std::string> seen{"ATen/ATen.h", "torch/extension.h"};  // large, and they include none
  std::vector<Path> waiting;
  const auto follow = [&](const std::string& name, const Path& beside) {
    const Path header =
        is_file(beside / to_path(name)) ? beside / to_path(name) : folder / to_path(name);
    if (name.starts_with("ATen/ops/") || !seen.insert(name).second) return true;
    if (is_file(header)) waiting.push_back(header);
    return is_file(header);
  };
  for (const SourceFile& file : tree.files()) {
    for (const Include& include : file.includes) {
      if (!include.file) follow(include.name, folder);
    }
  }
  while (!waiting.empty()) {
    const Path header = std::move(waiting.back());
    waiting.pop_back();
    for (const Token& token : shelf.read(header)->directives) {
      if (token.kind != Token::Kind::header_name) continue;
      const std::string name(token.text.substr(1, token.text.size() - 2));
      if (!follow(name, header.parent_path())) tree.serve_an_outsider(name);
    }
  }
}

}  // namespace

std::string suffix_of(const Source& source) { return lower_case(to_text(source.path.extension())); }

Unit read_unit(const ExtensionRequest& request, const ExtensionSource& file,
               const std::shared_ptr<FileShelf>& shelf,
               std::shared_ptr<const Installed> installed) {
  // These macros are what torch's own builds define.
  Flags flags;
  flags.installed = std::move(installed);
  add_system_folders(flags);
  flags.search.folders = request.include_dirs;
  if (torch_release(request) >= std::array{2, 12, 0}) flags.standard = 20;
  read_host_flags({"-DTORCH_API_INCLUDE_EXTENSION_H"}, flags);
  if (file.is_cuda) {
    read_nvcc_flags({"-D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__",
                     "-D__CUDA_NO_BFLOAT16_CONVERSIONS__ -D__CUDA_NO_HALF2_OPERATORS__"},
                    flags);
    read_nvcc_flags(request.cuda_flags, flags);
  } else {
    read_host_flags(request.host_flags, flags);
  }
  read_include_variables(flags);
  Unit unit(file.source, std::move(flags), shelf);
  std::string& definitions = unit.flags.search.definitions;
  for (const auto& [name, value] : optional_macros(request, unit.flags)) {
    if (unit.tree.has_macro_includes() || contains(definitions, name) || unit.tree.mentions(name)) {
      definitions.insert(0, concat("#define ", name, ' ', value, '\n'));
    }
  }
  return unit;
}

Survey survey_extension(const ExtensionRequest& request, const std::vector<Path>& package_dirs) {
  Survey survey;
  std::shared_ptr<const Installed> installed;
  try {
    installed = std::make_shared<const Installed>(find_torch(package_dirs, request.torch_version));
  } catch (const ToolchainError&) {  // NOLINT(bugprone-empty-catch): only the stand-ins can serve
  }
  const auto shelf = std::make_shared<FileShelf>();
  for (const ExtensionSource& file : request.sources) {
    SourceTree tree = read_unit(request, file, shelf, installed).tree;
    if (installed) add_what_torch_includes(installed->torch / "include", *shelf, tree);
    for (const auto& [path, index] : tree.paths()) survey.files.push_back(path);
    survey.has_macro_includes |= tree.has_macro_includes();
    for (const Path& folder : tree.folders_for(tree.files()[0], false)) {
      survey.folders.push_back(folder);
      if (auto advice = explain_empty_submodule(folder)) survey.advice = std::move(*advice);
    }
  }
  return survey;
}

}  // namespace cubinet::detail

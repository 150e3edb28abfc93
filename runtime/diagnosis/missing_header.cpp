#include "runtime/diagnosis/missing_header.hpp"

#include "runtime/base/text.hpp"
#include "runtime/diagnosis/real_headers.hpp"

namespace cubinet::detail {
namespace {

/// The empty submodule that `wanted` would be in, if there is one.
std::optional<Path> empty_submodule(const Path& wanted) {
  Path folder = wanted.lexically_normal();
  while (!is_folder(folder) && folder.has_relative_path()) folder = folder.parent_path();
  if (!list_folder(folder).empty()) return std::nullopt;
  for (Path root = folder.parent_path(); root.has_relative_path(); root = root.parent_path()) {
    const std::string modules = read_file(root / ".gitmodules").value_or("");
    for (const auto line : split(modules, '\n')) {
      const auto value = trim(between(line, "=", "\n").value_or(""));
      if (trim(line).starts_with("path") && (root / to_path(value)).lexically_normal() == folder)
        return folder;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> explain_empty_submodule(const Path& wanted) {
  const auto submodule = empty_submodule(wanted);
  if (!submodule) return std::nullopt;
  return to_text(*submodule) +
         " is an empty git submodule.\nRun: git submodule update --init --recursive";
}

std::pair<Fault, std::string> explain_missing_header(const std::string& header,
                                                     const SourceFile* includer,
                                                     const SourceTree& tree,
                                                     const Toolchain& toolchain) {
  const SourceFile& from = includer != nullptr ? *includer : tree.files()[0];
  const bool angled = std::any_of(
      from.includes.begin(), from.includes.end(),
      [&](const Include& include) { return include.name == header && !include.quoted; });
  auto folders = tree.folders_for(from, !angled);
  for (const auto& folder : folders) {
    if (const auto advice = explain_empty_submodule(folder / to_path(header)))
      return {Fault::user, *advice};
  }
  folders.insert(folders.end(), toolchain.include_dirs.begin(), toolchain.include_dirs.end());
  std::string searched = "Searched cubinet's own headers and:";
  for (const auto& folder : folders) {
    searched += concat("\n  ", to_text(folder), is_folder(folder) ? "" : " (does not exist)");
  }
  if (starts_with_one_of(header, {"crt/", "cub/", "cuda/", "nv/", "thrust/", "cooperative_groups",
                                  "mma.h", "cuda.h", "cuComplex.h", "cuda_fp", "cuda_bf",
                                  "cuda_pipeline", "vector_types.h"})) {
    return {Fault::toolchain,
            concat(searched, "\nIt is one of CUDA's headers. Run: ", toolchain.install_command())};
  }
  // torch brings these headers on Linux, and only the libraries on Windows.
  for (const std::string_view library : {"cublas", "curand"}) {
    if (!header.starts_with(library)) continue;
    return {Fault::toolchain, concat(searched, "\nIt is one of CUDA's headers. Run: ",
                                     toolchain.install_command(library))};
  }
  if (is_real_header(header, toolchain)) {
    return {Fault::cubinet,
            "cubinet has no stand-in for this header. Remove the include, or "
            "put it under #ifndef __CUDACC_RTC__."};
  }
  return {Fault::user, searched + "\nAdd the folder that holds it with include_dirs or -I."};
}

}  // namespace cubinet::detail

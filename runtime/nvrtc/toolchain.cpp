#include "runtime/nvrtc/toolchain.hpp"

#include <climits>
#include <cubinet/errors.hpp>
#include <map>
#include <set>

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

std::string install_command_for(int major) {
  return concat("pip install \"cubinet[cu", major == 0 || major > 12 ? 13 : 12, "]\"");
}

/// Where a `site-packages` folder may have NVRTC, newest first.
std::vector<Path> package_folders(const Path& packages) {
  auto roots = list_folder(packages / "nvidia", "cu1");
  std::reverse(roots.begin(), roots.end());
  roots.insert(roots.end(), {packages / "nvidia/cuda_nvrtc", packages / "torch"});
  std::vector<Path> folders;
  for (const auto& root : roots) {
    for (const auto name : cuda_layout().package_folders) folders.push_back(root / name);
  }
  return folders;
}

std::vector<Path> installed_folders() {
  std::vector<Path> folders;
  std::vector<Path> roots;
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"}) {
    if (const auto root = environment(variable)) roots.push_back(to_path(*root));
  }
  for (const auto toolkit : cuda_layout().toolkits) roots.push_back(to_path(toolkit));
  for (const auto& root : roots) {
    auto pythons = list_folder(root / "lib", "python3");
    pythons.push_back(root / "Lib");
    for (const auto& python : pythons) {
      for (const auto& folder : package_folders(python / "site-packages"))
        folders.push_back(folder);
    }
    for (const auto name : cuda_layout().library_folders) folders.push_back(root / name);
  }
  return folders;
}

/// The header folders of the release in `root`.
std::vector<Path> header_folders(const Path& root) {
  std::vector<Path> candidates;
  if (root.filename() == "cuda_nvrtc") {
    for (const char* package : {"cuda_runtime", "cuda_nvcc", "cuda_cccl", "cublas", "curand",
                                "cufft", "cusolver", "cusparse"}) {
      candidates.push_back(root.parent_path() / package / "include");
    }
  } else {
    std::vector<Path> roots = list_folder(root / "targets");
    roots.insert(roots.begin(), {root, root.parent_path()});
    const auto found = std::find_if(roots.begin(), roots.end(), [](const Path& each) {
      return is_file(each / "include/cuda_fp16.h");
    });
    if (found != roots.end()) candidates = {*found / "include", *found / "include/cccl"};
  }
  if (!candidates.empty() && root.parent_path().filename() == "nvidia")
    candidates.push_back(root.parent_path() / "cudnn/include");
  std::erase_if(candidates, [](const Path& folder) { return !is_folder(folder); });
  return candidates;
}

bool has_header(const std::vector<Path>& folders, const char* name) {
  return std::ranges::any_of(folders, [&](const Path& folder) { return is_file(folder / name); });
}

/// Such as 1208, or 0.
int release_of_headers(const std::vector<Path>& folders) {
  for (const Path& folder : folders) {
    const auto text = read_file(folder / "cuda_runtime_api.h");
    if (!text) continue;
    const auto number =
        leading_number(trim(between(*text, "#define CUDART_VERSION", "\n").value_or("")));
    return number.value_or(0) / 1000 * 100 + number.value_or(0) % 1000 / 10;
  }
  return 0;
}

/// torch's wheels bring only a part of CUDA's headers. Any other installation of the same release
/// may have the rest.
void complete_headers(Toolchain& toolchain, const std::vector<Path>& package_dirs) {
  auto& own = toolchain.include_dirs;
  const auto is_complete = [](const std::vector<Path>& folders) {
    return has_header(folders, "crt/mma.h") && has_header(folders, "nv/target");
  };
  if (is_complete(own)) return;
  std::vector<Path> libraries;
  for (const Path& packages : package_dirs)
    std::ranges::copy(package_folders(packages), std::back_inserter(libraries));
  std::ranges::copy(installed_folders(), std::back_inserter(libraries));
  std::set<Path> seen{toolchain.root()};
  for (const Path& library : libraries) {
    const Path root = Toolchain{library / "any", {}, 0, 0, {}, {}, {}}.root();
    if (!seen.insert(root).second || !is_folder(root)) continue;
    auto others = header_folders(root);
    if (!is_complete(others) || release_of_headers(others) != toolchain.release()) continue;
    own.insert(own.end(), others.begin(), others.end());
    return;
  }
}

std::string identify(const Toolchain& toolchain) {
  const auto size = [](const Path& file) {
    std::error_code missing;
    const auto bytes = std::filesystem::file_size(file, missing);
    return missing ? std::string() : concat(bytes);
  };
  Fields facts{size(toolchain.library), size(toolchain.builtins)};
  for (const auto& folder : toolchain.include_dirs) {
    for (const char* header : {"cuda_runtime_api.h", "cuda_fp16.hpp", "crt/mma.hpp"}) {
      facts.push_back(size(folder / header));
    }
    facts.push_back(read_file(folder / "cub/version.cuh").value_or(""));
  }
  return concat("nvrtc-", toolchain.major, '.', toolchain.minor, '-',
                digest_of(facts).substr(0, 12));
}

/// The major and minor number in a file's name, which has 12.9 as `12.9` or as `129`. 0 is unknown.
std::pair<int, int> version_in(const Path& file, std::string_view prefix) {
  const std::string name = replace_all(to_text(file.filename()), prefix, "");
  const std::string version(std::find_if(name.begin(), name.end(), is_digit), name.end());
  if (leading_number(version) >= 100)
    return {*leading_number(version.substr(0, 2)), *leading_number(version.substr(2))};
  return {leading_number(version).value_or(0),
          leading_number(between(version, ".", ".").value_or("")).value_or(0)};
}

Toolchain describe(const Path& library, const std::vector<Path>& package_dirs) {
  Toolchain toolchain;
  std::error_code ignored;
  toolchain.library = std::filesystem::weakly_canonical(library, ignored);
  toolchain.major = version_in(toolchain.library, cuda_layout().nvrtc_prefix).first;
  const auto prefix = cuda_layout().builtins_prefix;
  for (const auto& builtins : list_folder(toolchain.library.parent_path(), prefix)) {
    const auto [major, minor] = version_in(builtins, prefix);
    if (toolchain.major != 0 && major != toolchain.major) continue;
    toolchain.builtins = builtins;
    toolchain.major = major;
    toolchain.minor = minor;
  }
  toolchain.include_dirs = header_folders(toolchain.root());
  complete_headers(toolchain, package_dirs);
  toolchain.identity = identify(toolchain);
  return toolchain;
}

/// For an architecture that is not listed, the newest NVRTC is the best guess.
int first_release_for(int capability) {
  if (capability <= 90) return capability == 88 ? 1300 : 0;
  const std::map<int, int> releases{{100, 1208}, {101, 1208}, {120, 1208},
                                    {103, 1209}, {121, 1209}, {110, 1300}};
  return releases.contains(capability) ? releases.at(capability) : INT_MAX;
}

/// Empty if it can be used. One whose version its files do not show is left to the worker.
std::string objection_to(const Toolchain& toolchain, const ToolchainQuery& query) {
  if (toolchain.major == 0) return {};
  if (toolchain.major < 12) return "is older than cubinet supports";
  if (toolchain.major > query.driver_major.value_or(INT_MAX)) return "is too new for the driver";
  const int oldest = toolchain.major == 12 ? 50 : 75;
  return query.capability != 0 && query.capability < oldest
             ? concat("needs sm_", oldest, " or later")
             : "";
}

}  // namespace

Path Toolchain::root() const {
  const Path above = library.parent_path().parent_path();
  return above.filename() == "bin" ? above.parent_path() : above;
}

std::string Toolchain::install_command() const { return install_command_for(major); }

std::string Toolchain::install_command(std::string_view name) const {
  return concat("pip install \"cuda-toolkit[", name, "]==", major, '.', minor, ".*\"");
}

Toolchain find_toolchain(const ToolchainQuery& query) {
  if (!query.library.empty() && !is_file(query.library)) {
    throw ToolchainError(
        concat("CUBINET_NVRTC names ", to_text(query.library),
               ", which is not a file.\nPoint it at NVRTC's library, or unset it."));
  }
  std::optional<Toolchain> best;
  const auto merit = [&](const Toolchain& toolchain) {
    const bool is_exact = toolchain.release() >= first_release_for(query.capability);
    return std::tuple(is_exact, !toolchain.include_dirs.empty(),
                      is_exact ? 0 : toolchain.release());
  };
  std::set<std::string> refusals;
  // Returns whether no other could be better.
  const auto consider = [&](const Path& library) {
    Toolchain toolchain = describe(library, query.package_dirs);
    if (const auto why = objection_to(toolchain, query); !why.empty()) {
      refusals.insert(concat("\n  ", toolchain.major, '.', toolchain.minor, " at ",
                             to_text(toolchain.library), ' ', why));
      return false;
    }
    if (!best || merit(toolchain) > merit(*best)) best = std::move(toolchain);
    return merit(*best) == std::tuple(true, true, 0);
  };
  const auto search = [&](const std::vector<Path>& folders) {
    return std::any_of(folders.begin(), folders.end(), [&](const Path& folder) {
      auto libraries = list_folder(folder, cuda_layout().nvrtc_prefix);
      std::erase_if(libraries, [](const Path& each) { return each.stem().extension() == ".alt"; });
      return !libraries.empty() && is_file(libraries.back()) && consider(libraries.back());
    });
  };
  if (!query.library.empty()) {
    consider(query.library);
  } else if (std::none_of(
                 query.package_dirs.begin(), query.package_dirs.end(),
                 [&](const Path& packages) { return search(package_folders(packages)); })) {
    search(installed_folders());
  }
  if (best) {
    best->package_dirs = query.package_dirs;
    return *best;
  }

  const std::string machine =
      concat(query.capability != 0 ? concat(" for sm_", query.capability) : "",
             query.driver_major ? concat(", with a driver for CUDA ", *query.driver_major) : "");
  const bool needs_12 =
      (query.capability != 0 && query.capability < 75) || query.driver_major == 12;
  std::string remedy = "Run: " + install_command_for(needs_12 ? 12 : 13);
  if (query.capability != 0 && query.capability < 50)
    remedy = "cubinet needs a GPU of sm_50 or later.";
  if (query.driver_major.value_or(12) < 12)
    remedy = "Update the driver to release 525 or later. " + remedy;
  throw ToolchainError(concat(
      "there is no NVRTC", machine,
      refusals.empty() ? ", among the Python packages, in conda or in a CUDA toolkit." : ":",
      join(refusals, ""), '\n', remedy, query.library.empty() ? "" : "\nUnset CUBINET_NVRTC."));
}

}  // namespace cubinet::detail

#include "runtime/nvrtc/installed.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/host.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

std::vector<Path> Installed::include_dirs() const {
  std::vector<Path> folders;
  if (!torch.empty()) {
    // Some of its headers include those of the NCCL and the cuDNN that it has brought.
    folders = {torch / "include", torch / "include/torch/csrc/api/include",
               torch / "../nvidia/nccl/include", torch / "../nvidia/cudnn/include"};
  }
  if (!python_headers.empty()) folders.push_back(python_headers);
  return folders;
}

std::vector<Path> Installed::libraries() const {
  std::vector<Path> found;
  for (const char* name : {"c10", "c10_cuda", "torch_cpu", "torch_cuda", "torch_python"}) {
    const Path file = torch / "lib" / concat("lib", name, ".so");
    if (!torch.empty() && is_file(file)) found.push_back(file);
  }
  return found;
}

std::string Installed::advice_on_python_headers() const {
  return concat("Python's headers are not installed. Run: apt-get install ", python,
                "-dev, or dnf install ", python, "-devel");
}

Installed find_python(const std::vector<Path>& package_dirs) {
  Installed found;
  const auto library = std::ranges::find_if(
      package_dirs, [](const Path& folder) { return is_file(folder / "os.py"); });
  if (library == package_dirs.end()) return found;
  found.identity = found.python = to_text(library->filename());
  const Path headers = library->parent_path().parent_path() / "include" / library->filename();
  if (is_file(headers / "Python.h")) found.python_headers = headers;
  return found;
}

Installed find_torch(const std::vector<Path>& package_dirs, const std::string& version) {
  if (host_system != "linux") {
    throw ToolchainError(
        "torch's own headers serve only on Linux, since libtorch has MSVC's ABI here.\nUnset "
        "CUBINET_STRICT and CUBINET_HEADERS.");
  }
  Installed found = find_python(package_dirs);
  for (const Path& packages : package_dirs) {
    const std::string facts = read_file(packages / "torch/version.py").value_or("");
    // A package's metadata may leave out what follows the `+`.
    const std::string_view own = between(facts, "__version__ = '", "'").value_or("");
    if (own.empty() || (own != version && own.substr(0, own.find('+')) != version)) continue;
    found.torch = packages / "torch";
    found.identity += concat(" torch ", own, ' ', digest(facts).substr(0, 8));
    const auto settings = read_file(found.torch / "share/cmake/Torch/TorchConfig.cmake");
    if (!contains(settings.value_or(""), "_GLIBCXX_USE_CXX11_ABI=0")) return found;
    throw ToolchainError(concat("the headers of torch ", version,
                                " cannot serve, since it has libstdc++'s old ABI.\nInstall torch "
                                "2.7 or later."));
  }
  throw ToolchainError(concat("the headers of torch ", version,
                              " are not here.\nInstall that release, and use its Python."));
}

}  // namespace cubinet::detail

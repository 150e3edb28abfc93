#include "runtime/base/platform/libraries.hpp"

#include <stdexcept>

#include "runtime/base/platform/windows/system.hpp"

namespace cubinet::detail {

// Neither `PATH` nor the current folder is searched, so a stale toolkit there does no harm.
SharedLibrary::SharedLibrary(const Path& path)
    : handle_(::LoadLibraryExW(Path(path).make_preferred().c_str(), nullptr,
                               LOAD_LIBRARY_SEARCH_DEFAULT_DIRS |
                                   (path.is_absolute() ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0))) {
  if (handle_ != nullptr) return;
  const auto error = static_cast<int>(::GetLastError());
  throw std::runtime_error(to_text(path) + ": " + windows_category().message(error));
}

std::optional<SharedLibrary> SharedLibrary::if_loaded(const Path& name) {
  if (::GetModuleHandleW(name.c_str()) == nullptr) return std::nullopt;
  return SharedLibrary(name);
}

void* SharedLibrary::find(const char* symbol) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

Path own_binary() {
  static const wchar_t inside = 0;
  HMODULE module = nullptr;
  ::GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      &inside, &module);
  constexpr DWORD longest = 32768;
  std::wstring name(longest, L'\0');
  name.resize(::GetModuleFileNameW(module, name.data(), longest));
  return name;
}

std::string cuda_library_file(std::string_view stem, int version) {
  if (stem == "cuda") return std::string(cuda_layout().driver);
  return std::string(stem) + "64_" + std::to_string(version) + ".dll";
}

const CudaLayout& cuda_layout() {
  static const CudaLayout layout{
      .driver = "nvcuda.dll",
      .nvrtc_prefix = "nvrtc64_",
      .builtins_prefix = "nvrtc-builtins64_",
      .executable_suffix = ".exe",
      .package_folders = {"bin/x86_64", "bin", "lib"},
      .library_folders = {"bin/x64", "bin", "Library/bin/x64", "Library/bin"},
      .toolkits = {},  // their installer sets CUDA_PATH
      .system_headers = {},
      .host_abi = "llp64"};
  return layout;
}

}  // namespace cubinet::detail

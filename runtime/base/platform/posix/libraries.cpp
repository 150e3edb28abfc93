#include "runtime/base/platform/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <stdexcept>

namespace cubinet::detail {

SharedLibrary::SharedLibrary(const Path& path)
    : handle_(::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw std::runtime_error(::dlerror());
}

std::optional<SharedLibrary> SharedLibrary::if_loaded(const Path& name) {
  SharedLibrary library;
  library.handle_ = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return library.handle_ != nullptr ? std::optional(library) : std::nullopt;
}

void* SharedLibrary::find(const char* symbol) const { return ::dlsym(handle_, symbol); }

namespace {

Path locate_own_binary() {
  Dl_info info{};
  link_map* map = nullptr;
  ::dladdr1(reinterpret_cast<void*>(&locate_own_binary), &info, reinterpret_cast<void**>(&map),
            RTLD_DL_LINKMAP);
  // The main program has no name in the link map.
  const bool is_library = map != nullptr && *map->l_name != '\0';
  std::error_code ignored;
  return std::filesystem::canonical(is_library ? map->l_name : "/proc/self/exe", ignored);
}

// Found at load time: the loader's name for us may be relative to the current folder.
const Path own_binary_at_load = locate_own_binary();

}  // namespace

Path own_binary() { return own_binary_at_load; }

std::string cuda_library_file(std::string_view stem, int version) {
  return "lib" + std::string(stem) + ".so." + std::to_string(version);
}

const CudaLayout& cuda_layout() {
#if defined(__aarch64__)
  constexpr std::string_view multiarch = "lib/aarch64-linux-gnu";
  constexpr std::string_view abi = "lp64-unsigned-char";
#else
  constexpr std::string_view multiarch = "lib/x86_64-linux-gnu";
  constexpr std::string_view abi = "lp64";
#endif
  static const CudaLayout layout{
      .driver = "libcuda.so.1",
      .nvrtc_prefix = "libnvrtc.so",
      .builtins_prefix = "libnvrtc-builtins.so.",
      .executable_suffix = "",
      .package_folders = {"lib"},
      .library_folders = {"lib64", "lib", multiarch},
      .toolkits = {"/usr/local/cuda", "/opt/cuda", "/usr"},
      .system_headers = {"/usr/include", "/usr/local/include", "/usr/local/cuda/include"},
      .host_abi = abi};
  return layout;
}

}  // namespace cubinet::detail

// Shared libraries and their symbols.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

/// A library that stays loaded for the life of the process, as CUDA's libraries need.
class SharedLibrary {
 public:
  /// Throws `std::runtime_error` with the loader's message.
  explicit SharedLibrary(const Path& path);

  /// The library of that name, if something else has loaded it.
  static std::optional<SharedLibrary> if_loaded(const Path& name);

  /// Null if there is no such symbol.
  [[nodiscard]] void* find(const char* symbol) const;

  /// Sets a function pointer, and returns whether the symbol exists.
  template <class Function>
  bool bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(find(symbol));
    return function != nullptr;
  }

 private:
  SharedLibrary() = default;

  void* handle_ = nullptr;
};

/// The executable or shared library that holds cubinet's own code.
Path own_binary();

/// Such as `libcufft.so.12`.
std::string cuda_library_file(std::string_view stem, int version);

/// An Itanium symbol as C++, or nothing if it is not one or is too long for the demangler.
std::optional<std::string> demangle(const std::string& symbol);

/// What CUDA's files are called on this operating system, and where they tend to be.
struct CudaLayout {
  std::string_view driver;
  std::string_view nvrtc_prefix;     ///< followed by a version
  std::string_view builtins_prefix;  ///< followed by one that has the minor number too
  std::string_view executable_suffix;
  std::vector<std::string_view> package_folders;  ///< within a Python package
  std::vector<std::string_view> library_folders;  ///< within a toolkit or an environment
  std::vector<std::string_view> toolkits;
  std::vector<std::string_view> system_headers;  ///< folders that a host compiler searches unasked
  std::string_view host_abi;
};
const CudaLayout& cuda_layout();

}  // namespace cubinet::detail

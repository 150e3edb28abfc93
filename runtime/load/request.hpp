// A load as its user describes it, and what can be told of it without compiling.
#pragma once

#include <variant>

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

/// What `autotune` has found.
struct Tuned {
  std::string subject;  ///< the GPU's model, the configurations and the kind of call
  std::string winner;
};

/// From `load_kernel`, `load_module` or `compile_kernel`.
struct KernelRequest {
  Source source;
  std::string name;
  Options options;
  std::vector<Source> linked{};  ///< more sources, whose device code is linked with the first's
  std::optional<Tuned> tuned{};  ///< in a manifest, where it then stands for no compile
};

/// In lower case, with its dot. Empty for inline text.
std::string suffix_of(const Source& source);

struct ExtensionSource {
  Source source;
  bool is_cuda = false;
};

/// A kernel that was launched, or a device variable that host code has used.
struct UsedSymbol {
  std::size_t source;  ///< the index of the file that has it
  std::string symbol;
};

struct ExtensionRequest {
  std::string name;
  std::vector<ExtensionSource> sources;
  std::vector<std::string> host_flags;  ///< for the files that are not CUDA
  std::vector<std::string> cuda_flags;
  std::vector<Path> include_dirs;
  std::string torch_version;
  std::vector<UsedSymbol> used{};  ///< for a manifest
  std::vector<std::string> link_flags{};
};

using Request = std::variant<KernelRequest, ExtensionRequest>;

/// One of its files, with the flags for that kind of file. `installed` is as in `Flags`.
Unit read_unit(const ExtensionRequest& request, const ExtensionSource& file,
               const std::shared_ptr<FileShelf>& shelf,
               std::shared_ptr<const Installed> installed = nullptr);

struct Survey {
  std::vector<Path> files;    ///< the sources, and the user's headers that they name
  std::vector<Path> folders;  ///< those that are searched
  bool has_macro_includes = false;
  std::string advice;  ///< about a folder that is evidently missing
};

/// `package_dirs` are Python's search path.
Survey survey_extension(const ExtensionRequest& request, const std::vector<Path>& package_dirs);

}  // namespace cubinet::detail

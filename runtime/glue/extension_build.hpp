// Builds all the files of an extension, side by side.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/glue/program.hpp"
#include "runtime/loaded_module.hpp"

namespace cubinet::detail::glue {

struct ExtensionSource {
  Source source;
  bool is_cuda = false;
};

struct ExtensionRequest {
  std::vector<ExtensionSource> sources;
  std::vector<std::string> host_flags;  ///< for the files that are not CUDA
  std::vector<std::string> cuda_flags;
  std::vector<Path> include_dirs;
  /// Defined only in the files that mention them, so that the others' keys do not depend on them.
  std::map<std::string, std::string> optional_macros;
  Settings settings;
  std::optional<int> device;
};

struct ExtensionCode {
  std::vector<ObjectFile> objects;
  std::vector<std::shared_ptr<LoadedModule>> modules;  ///< null for a file that is not CUDA
  std::string digest;                                  ///< of all the code
  bool from_cache = true;
};

ExtensionCode build_extension(const std::shared_ptr<Engine>& engine,
                              const ExtensionRequest& request);

}  // namespace cubinet::detail::glue

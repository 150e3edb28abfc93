// Builds all the files of an extension, side by side.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/glue/link_record.hpp"
#include "runtime/glue/program.hpp"
#include "runtime/loaded_module.hpp"

namespace cubinet::detail::glue {

struct ExtensionSource {
  Source source;
  bool is_cuda = false;
};

struct ExtensionRequest {
  std::string name;
  std::vector<ExtensionSource> sources;
  std::vector<std::string> host_flags;  ///< for the files that are not CUDA
  std::vector<std::string> cuda_flags;
  std::vector<Path> include_dirs;
  std::string torch_version;
};

/// One of its files, with the flags for that kind of file.
Unit read_unit(const ExtensionRequest& request, const ExtensionSource& file);

/// What can be told without compiling.
struct Survey {
  std::vector<Path> files;    ///< the sources, and the user's headers that they name
  std::vector<Path> folders;  ///< those that are searched
  bool has_macro_includes = false;
  std::string advice;  ///< about a folder that is evidently missing
};

Survey survey_extension(const ExtensionRequest& request);

struct ExtensionCode {
  std::vector<ObjectFile> objects;
  std::vector<std::shared_ptr<LoadedModule>> modules;  ///< null for a file that is not CUDA
  std::string digest;                                  ///< equal for equal loads
  bool from_cache = true;
  LinkRecord link_record;
};

/// `device` is the GPU to compile for, if not the thread's current one.
ExtensionCode build_extension(const std::shared_ptr<Engine>& engine,
                              const ExtensionRequest& request, const Settings& settings,
                              std::optional<int> device);

}  // namespace cubinet::detail::glue

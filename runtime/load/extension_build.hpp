// Builds all the files of an extension, side by side.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "runtime/load/extension_request.hpp"
#include "runtime/load/link_record.hpp"
#include "runtime/load/loaded_module.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::glue {

struct ExtensionCode {
  std::vector<ObjectFile> objects;
  std::vector<std::shared_ptr<LoadedModule>> modules;  ///< null for a file that is not CUDA
  std::string digest;                                  ///< equal for equal loads
  std::vector<bool> per_thread_files;  ///< in which stream 0 is the thread's own default stream
  std::set<std::pair<std::size_t, std::string>> unlinked_variables;  ///< see private_variables.hpp
  int cuda_release = 0;  ///< the major one of the NVRTC that compiled it
  bool from_cache = true;
  bool is_legacy = false;  ///< a bundle's host code, from before entries had a revision
  LinkRecord link_record;
};

/// `device` is the GPU to compile for, if not the thread's current one. With `spare_cuda`, CUDA is
/// not initialised.
ExtensionCode build_extension(const std::shared_ptr<Engine>& engine,
                              const ExtensionRequest& request, const Settings& settings,
                              std::optional<int> device, bool spare_cuda = false);

}  // namespace cubinet::detail::glue

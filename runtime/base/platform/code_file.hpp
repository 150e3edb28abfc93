#pragma once

#include <string>
#include <string_view>

#include "runtime/base/platform/libraries.hpp"

namespace cubinet::detail {

struct OpenedCode {
  SharedLibrary library;
  std::string file;  ///< where a debugger finds it
};

/// Opens the bytes of a shared library, with variables of its own each time. The store's files are
/// never opened as code, so any of them may be evicted meanwhile. Throws `std::runtime_error`.
OpenedCode open_code(const std::string& label, std::string_view bytes);

/// A file with no disk, which a worker may read or write as long as the result is held. Only Linux
/// has them.
std::shared_ptr<const Path> hold_in_memory(const std::string& label, std::string_view bytes);

/// What it takes to give host code as many threads as the framework has.
struct OpenMp {
  int (*frameworks_threads)() = nullptr;  ///< null if there is nothing to follow
  void (*set_threads)(int) = nullptr;
};

/// Before the code that needs it is opened. `own_library` is the sysroot's. Throws as `open_code`.
OpenMp open_openmp(const Path& own_library);

}  // namespace cubinet::detail

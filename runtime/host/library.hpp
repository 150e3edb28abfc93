// An extension's host code as a shared library, which the system's loader opens.
#pragma once

#include <list>

#include "runtime/base/platform/files.hpp"
#include "runtime/host/framework.hpp"
#include "runtime/stand_ins/library_abi.h"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::host {

class Extension;

struct LibraryCode {
  std::string name;  ///< for a debugger
  std::string bytes;
  std::vector<std::string> imports;
  bool starts_threads = false;
  Path openmp{};     ///< the library for that, if it needs one
  Path describer{};  ///< the program that names the frames of a crash
};

/// What an import's `context` points to.
struct BoundImport {
  Extension& extension;
  vm::Function function;  ///< its name, and the file that calls it
};

/// It is never closed.
class Library {
 public:
  /// Fills in `program`'s kernels and variables. Nothing of the user's runs yet.
  Library(const LibraryCode& code, Extension& extension, vm::Program& program);

  /// Throws the class that torch or pybind11 would.
  [[noreturn]] void raise(const char* classes, const char* message,
                          const std::exception_ptr& original) const;

  /// Under g++, host code and torch share the number of OpenMP's threads. Here each has its own
  /// OpenMP, so this passes on any change of the framework's on this thread.
  void follow_the_frameworks_threads() const;

  const bool starts_threads;
  std::vector<const void*> starts;  ///< to be called in this order

 private:
  const cubinet_abi::Library* record_ = nullptr;
  std::list<BoundImport> imports_;
  int (*frameworks_threads_)() = nullptr;
  void (*set_threads_)(int) = nullptr;
};

/// Throws one `UnsupportedError` for all the operators that the framework lacks.
void check_imports(const LibraryCode& code, Framework& framework);

}  // namespace cubinet::detail::host

// An extension's host code as a shared library, which the system's loader opens.
#pragma once

#include <list>
#include <unordered_map>

#include "runtime/base/platform/code_file.hpp"
#include "runtime/host/framework.hpp"
#include "runtime/stand_ins/library_abi.h"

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
  std::string name;
  std::size_t file;  ///< that calls it
};

/// What host code means by the address of a kernel's launcher.
struct Kernel {
  std::string symbol;
  std::size_t file;
  std::size_t number;  ///< among the library's kernels
};

/// What it means by that of its own copy of a device variable.
struct Variable {
  std::string symbol;
  std::size_t file;
  std::size_t size;
};

/// It is never closed.
class Library {
 public:
  /// Nothing of the user's runs yet.
  Library(const LibraryCode& code, Extension& extension);

  // These give null if there is none.
  [[nodiscard]] const Kernel* kernel_at(const void* address) const;
  [[nodiscard]] const Variable* variable_at(const void* address) const;
  [[nodiscard]] const std::unordered_map<const void*, Kernel>& kernels() const { return kernels_; }

  /// Throws the class that torch or pybind11 would.
  [[noreturn]] void raise(const char* classes, const char* message,
                          const std::exception_ptr& original) const;

  /// Passes on to host code's OpenMP any change in the number of the framework's, on this thread.
  void follow_the_frameworks_threads() const;

  const bool starts_threads;
  std::string file;                 ///< by which the loader knows it
  std::vector<const void*> starts;  ///< to be called in this order

 private:
  const cubinet_abi::Library* record_ = nullptr;
  std::list<BoundImport> imports_;
  std::unordered_map<const void*, Kernel> kernels_;
  std::unordered_map<const void*, Variable> variables_;
  OpenMp openmp_;
};

/// Throws one `UnsupportedError` for all the operators that the framework lacks.
void check_imports(const LibraryCode& code, Framework& framework);

}  // namespace cubinet::detail::host

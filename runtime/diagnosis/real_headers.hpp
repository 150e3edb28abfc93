// What a source would see under nvcc and torch's build: the headers of torch, pybind11, Python and
// CUDA that its includes reach on this machine, and a table of the standard libraries' names.
#pragma once

#include <set>

#include "runtime/diagnosis/declared_names.hpp"
#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Whether a host compiler or torch's build would find this header with no folder of the user's.
bool is_real_header(std::string_view name, const Toolchain& toolchain);

/// Whether it is a standard header, or one of an operating system, a processor or CUDA's toolkit.
/// The answer is the same on every machine.
bool is_system_header(std::string_view name);

/// Making one reads some megabytes, so only a failed compile does.
class RealHeaders {
 public:
  RealHeaders(const SourceTree& tree, const Toolchain& toolchain);

  /// Whether a scope, given by its whole name, has that member. If it is a library's and what it
  /// has is not known, any scope's member will do.
  bool has(std::string_view scope, std::string_view name);
  /// Whether the name is declared in any scope at all.
  bool has_anywhere(std::string_view name);
  /// Whether it is one of ATen's operators, which cubinet declares from torch's schemas.
  [[nodiscard]] bool is_operator(std::string_view name) const;
  /// Whether it is a macro of torch, pybind11 or Python.
  [[nodiscard]] bool is_library_macro(std::string_view name) const {
    return library_macros_.contains(name);
  }

  /// The index that a scope of this whole name belongs in.
  [[nodiscard]] const DeclaredNames& names_for(std::string_view scope) const;
  [[nodiscard]] const DeclaredNames& standard() const { return standard_; }
  [[nodiscard]] const DeclaredNames& on_disk() const { return on_disk_; }

  struct Origin {
    const SourceFile* file = nullptr;
    int line = 0;
  };
  /// The user's include that leads to a header, or else the first that leaves their own files.
  [[nodiscard]] Origin origin_of(const Path& header) const;

 private:
  void read_with_includes(std::string_view name, Origin origin);
  void read_operator(std::string_view name);
  [[nodiscard]] bool is_pasted(std::string_view name) const;

  std::vector<Path> folders_;
  std::size_t library_folders_ = 0;  ///< those that come before CUDA's
  std::optional<Path> operators_;    ///< torch's folder with a header for each
  bool has_python_ = false;
  Origin first_origin_;
  std::map<Path, Origin> origins_;
  std::set<std::string, std::less<>> library_macros_;
  DeclaredNames on_disk_;
  DeclaredNames standard_;
};

/// Whether a whole name, such as `at::cuda::X`, is in the namespace of a library that we imitate or
/// adjust.
bool is_library_scope(std::string_view scope);

/// `vector`, of `const std::vector<at::Tensor> &`.
std::string_view last_part(std::string_view type);

}  // namespace cubinet::detail

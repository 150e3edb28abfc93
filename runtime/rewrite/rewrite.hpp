// Turns a tree into the in-memory headers that NVRTC reads. No rewrite moves a line.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "runtime/source/macro_index.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Goes before a word of the user's that `Rewrites::is_predefined` claims.
inline constexpr std::string_view predefined_prefix = "__native";

/// A library is a folder of headers, or a single one, that tests `__CUDACC_RTC__`. Shown a host's
/// view, it might look for a host compiler that is not there, so it is left as NVRTC shows it.
struct Rewrites {
  /// Makes each kernel return at once, unless stand_ins/groups.h wants its body.
  bool skip_kernel_bodies = false;
  /// Otherwise a library of a few files is treated as the user's own code.
  bool spares_small_libraries = false;
  /// Shows each library as nvcc would, so that it does not hide its host code.
  bool hides_nvrtc = false;
  std::function<bool(std::string_view word, bool in_library)> is_predefined{};
};

/// By the name under which NVRTC must ask for them. `definitions` become `@defines`.
std::map<std::string, std::string> render_headers(const SourceTree& tree, const Rewrites& rewrites,
                                                  std::string_view definitions = {});

/// The same for Clang, which needs only the includes changed, and one more line at each file's top.
std::map<std::string, std::string> render_for_clang(const SourceTree& tree);

/// For each file.
std::vector<bool> in_large_libraries(const SourceTree& tree);
bool has_small_libraries(const SourceTree& tree);
bool has_large_libraries(const SourceTree& tree);
/// Whether the user's own files call what a library, under NVRTC, silently leaves undone.
bool needs_hidden_host_code(const SourceTree& tree);

/// Under NVRTC, CCCL and CUTLASS declare `std::tuple_size` and `std::tuple_element` with parameter
/// packs, which clash with the standard's.
std::string declare_standard_tuple_traits(std::string text);

/// The `#include` lines that bring in the forced includes and then the source.
std::string render_roots(const SourceTree& tree);

}  // namespace cubinet::detail

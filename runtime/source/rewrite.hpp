// Turns a tree into the in-memory headers that NVRTC reads. No rewrite moves a line.
#pragma once

#include <map>
#include <string>

#include "runtime/source/repairs.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

struct Rewrites {
  /// Makes each kernel return at once, unless headers/parts.h wants its body.
  bool skip_kernel_bodies = false;
  /// Makes `long double` an error, and hides `hidden_macros` as from a host compiler. A library
  /// that knows about NVRTC is left alone, since it would then look for a host that is not there.
  bool for_host = false;
  std::vector<std::string> hidden_macros{};
  std::vector<Repair> repairs{};
};

/// By the name under which NVRTC must ask for them.
std::map<std::string, std::string> render_headers(const SourceTree& tree, const Rewrites& rewrites);

/// Under NVRTC, CCCL and CUTLASS declare `std::tuple_size` and `std::tuple_element` with parameter
/// packs, which clash with the standard's.
std::string declare_standard_tuple_traits(std::string text);

/// The `#include` lines that bring in the forced includes and then the source.
std::string render_roots(const SourceTree& tree);

}  // namespace cubinet::detail

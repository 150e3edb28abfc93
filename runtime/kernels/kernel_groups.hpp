// NVRTC optimises on one core, and some files instantiate a thousand kernels. So a pass may keep
// the bodies of only some: of one kernel, or of one of the groups into which a file is split.
#pragma once

#include "runtime/compile/compilation.hpp"
#include "runtime/ptx/outline.hpp"

namespace cubinet::detail {

/// The kernels to compile: those whose hash leaves this remainder.
struct Selection {
  std::size_t remainder = 0;
  std::size_t divisor = 1;
  Fields symbols;
};

/// A file's kernels. It depends on the source alone, and never on the machine.
struct KernelRoll {
  /// By symbol. A kernel whose body cannot be left out has none.
  std::map<std::string, std::optional<std::size_t>> hashes;
  std::size_t groups = 0;  ///< 0 for a file that is never split

  /// Sets `groups`, once `hashes` is whole. So many of the kernels are `long_ones`.
  void choose_groups(std::size_t long_ones = 0);
  /// Such a file is always split, and any other only where there is a core for each group.
  [[nodiscard]] bool is_large() const;

  /// Of the kernels whose bodies can be left out.
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::size_t group_of(const std::string& symbol) const;
  [[nodiscard]] Selection group(std::size_t index) const;
  /// Nothing, unless that is a kernel with a hash.
  [[nodiscard]] std::optional<Selection> alone(const std::string& symbol) const;
};

// A file's host code keeps it.
void add_roll(const KernelRoll& roll, Sections& host);
KernelRoll roll_in(const Sections& host);

bool can_mark_kernels(const Toolchain& toolchain);
/// Makes a pass keep no kernel's body, and mark each kernel with its hash.
void mark_kernels(Pass& pass);

/// From the PTX of such a pass.
KernelRoll read_roll(const ptx::Outline& marked);

/// Makes a pass to a cubin leave out the other kernels.
void keep_only(Pass& pass, const Selection& selection);

/// Whether the result of that pass behaves as it would among the file's other kernels. If not, the
/// file must be compiled whole.
bool stands_alone(const JobResult& result, const Selection& selection);

/// Each cubin would have its own copy of a variable, and its own address for a function.
bool shares_nothing(const ptx::Outline& outline);

}  // namespace cubinet::detail

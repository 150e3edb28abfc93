// A CUDA file of a large extension. Each of its kernels is found or compiled when it is first used.
#pragma once

#include "runtime/compile/kernel_groups.hpp"
#include "runtime/load/plan.hpp"

namespace cubinet::detail {

class DeferredFile {
 public:
  /// `host` is the file's host code, as `context` has found it.
  DeferredFile(LoadContext context, const Plan::File& file, const Entry& host);

  [[nodiscard]] const LoadContext& context() const { return context_; }

  /// Those that may hold a kernel or a variable: its own, the whole file's and its group's. Any of
  /// them will do, since only the whole file's is stored for a kernel that shares a variable.
  [[nodiscard]] std::vector<Artifact> places_of(const std::string& symbol) const;

  struct Found {
    Fields kind;  ///< of one of those
    Built built;
  };
  /// Throws if it can be neither found nor built. Any number of threads may call it.
  [[nodiscard]] Found obtain(const std::string& symbol) const;

 private:
  [[nodiscard]] std::optional<Found> build(const LoadContext& context,
                                           const std::string& symbol) const;
  [[noreturn]] void refuse(const std::string& symbol) const;

  LoadContext context_;
  Plan plan_;
  std::string builder_;
  KernelRoll roll_;
  Lessons lessons_;
};

}  // namespace cubinet::detail

// A CUDA file of a large extension. Each of its kernels is found or compiled when it is first used.
#pragma once

#include "runtime/kernels/kernel_groups.hpp"
#include "runtime/load/batching.hpp"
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
  /// The first has the symbol. There are more if it was time to compile all the file's kernels.
  /// Throws if it can be neither found nor built. Any number of threads may call it.
  [[nodiscard]] std::vector<Found> obtain(const std::string& symbol) const;

 private:
  /// For that kernel alone or, if it has no name, for all those that have none.
  [[nodiscard]] std::optional<Artifact> own_place(const std::string& symbol) const;
  // These give nothing if they cannot serve.
  [[nodiscard]] std::vector<Found> build_all(LoadContext context, const std::string& symbol,
                                             double patience) const;
  [[nodiscard]] std::vector<Found> build_alone(const LoadContext& context,
                                               const std::string& symbol) const;
  [[nodiscard]] std::vector<Found> build_whole(const LoadContext& context) const;
  [[noreturn]] void refuse(const std::string& symbol) const;

  LoadContext context_;
  Plan plan_;
  std::string builder_;
  KernelRoll roll_;
  Lessons lessons_;
  std::string report_;  ///< Clang's, still encoded
  std::shared_ptr<Batching> batching_ =
      std::make_shared<Batching>(roll_.count(), roll_.is_large() ? roll_.groups : 0);
};

}  // namespace cubinet::detail

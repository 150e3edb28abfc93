// The artifacts that a load needs. Pre-warming follows the same plan.
#pragma once

#include "runtime/load/miss.hpp"
#include "runtime/load/request.hpp"
#include "runtime/nvrtc/link_flags.hpp"

namespace cubinet::detail {

/// A kernel's load has one file and one artifact, or else links several files. Each file of an
/// extension has its host code. A CUDA file also has its device code, whole or in the groups that
/// its host code names. With
/// `-rdc`, that is PTX, and one more artifact links all the files'.
struct Plan {
  /// An extension with this many kernels is large. A later release must not raise it, since a
  /// bundle of a large extension may lack some.
  static constexpr std::size_t kernels_of_a_large_one = 64;

  /// When kernels are left for their first launches.
  enum class Deferring : std::uint8_t { never, if_large, always };

  struct File {
    std::shared_ptr<const Unit> unit;
    bool is_cuda;
  };

  std::vector<File> files;
  std::optional<std::string> kernel;  ///< for a kernel's load, its expression, which may be empty
  Deferring deferring = Deferring::never;
  bool is_whole_extension = false;  ///< and not only some of its files, for another GPU
  LinkInputs link_inputs{};

  [[nodiscard]] bool links_device_code() const;
  /// For a kernel's load: the expression, if that file's kernels are to be described.
  [[nodiscard]] std::optional<std::string> kernel_in(std::size_t file) const;
  /// For an extension with so many kernels.
  [[nodiscard]] bool defers(std::size_t kernels) const;

  [[nodiscard]] Artifact host(std::size_t file) const;
  [[nodiscard]] Artifact whole(std::size_t file) const;
  [[nodiscard]] Artifact group(std::size_t file, std::size_t index, std::size_t count) const;
  [[nodiscard]] Artifact alone(std::size_t file, const std::string& symbol) const;
};

/// The request's sources, read. The first is the one that has a named kernel.
std::vector<Plan::File> read_files(
    const KernelRequest& request,
    const std::shared_ptr<FileShelf>& shelf = std::make_shared<FileShelf>());
Plan plan_of(const KernelRequest& request, std::vector<Plan::File> files);
inline Plan plan_of(const KernelRequest& request) { return plan_of(request, read_files(request)); }
/// `installed` is as in `Flags`.
Plan plan_of(const ExtensionRequest& request, const std::shared_ptr<FileShelf>& shelf,
             const std::shared_ptr<const Installed>& installed);

/// A plan's artifacts, as far as they have been found or built. All have one builder, since two
/// releases may disagree on the layout of `std::string`, or on a name.
struct Products {
  struct File {
    std::optional<Built> host;
    std::vector<Built> device;  ///< the whole, or every group, or nothing yet
    bool is_deferred = false;   ///< then it has none of those. See deferred_file.hpp
  };

  explicit Products(const Plan& plan) : files(plan.files.size()) {}

  [[nodiscard]] std::vector<const Built*> all() const;
  [[nodiscard]] bool from_cache() const;
  /// In the host code that is there.
  [[nodiscard]] std::size_t count_kernels() const;

  std::vector<File> files;
  std::optional<Built> linked;
  std::optional<Built> library;  ///< of all the host code
};

/// What links the device code of `products`, each of whose files must have its own.
Artifact link_artifact(const Plan& plan, const Products& products);

/// The same for their host code.
Artifact library_artifact(const Plan& plan, const Products& products);

/// Fills in what this machine has from that builder, and gives the first artifact that it lacks.
std::optional<Miss> find_products(const LoadContext& context, const Plan& plan,
                                  const std::string& builder, Products& products);

/// What this machine has of a plan, in its bundles and its store.
struct Stock {
  Products products;
  std::optional<Miss> miss{};
  std::optional<Miss> blamed{};  ///< what a bundle lacks that has the first of the artifacts
};
Stock take_stock(const LoadContext& context, const Plan& plan);

/// Builds the misses. Throws if one cannot be built.
Products obtain(const LoadContext& context, const Plan& plan, Stock stock);
inline Products obtain(const LoadContext& context, const Plan& plan) {
  return obtain(context, plan, take_stock(context, plan));
}

}  // namespace cubinet::detail

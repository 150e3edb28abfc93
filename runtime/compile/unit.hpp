#pragma once

#include "runtime/nvrtc/flags.hpp"
#include "runtime/nvrtc/target.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// A source with its headers read and its flags understood.
struct Unit {
  Unit(const Source& source, Flags read_flags,
       std::shared_ptr<FileShelf> shelf = std::make_shared<FileShelf>())
      : flags(std::move(read_flags)), tree(source, flags.search, std::move(shelf)) {}

  /// What its flags choose for that GPU (nvrtc/listed_targets.hpp). Empty too if the source could
  /// not tell, since the GPU's own target then gives the same results.
  [[nodiscard]] std::string virtual_target(Target gpu) const;

  Flags flags;
  SourceTree tree;
};

}  // namespace cubinet::detail

#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cache/bundle.hpp"
#include "cache/remote.hpp"
#include "cache/store.hpp"
#include "runtime/base/text.hpp"
#include "runtime/nvrtc/target.hpp"
#include "runtime/nvrtc/toolchain.hpp"
#include "runtime/nvrtc/worker_pool.hpp"

namespace cubinet::detail {

struct NotAtHand : std::exception {};

/// All that a build depends on besides the source.
struct BuildContext {
  using Say = std::function<void(const std::string&)>;

  Target target;
  WorkerPool* workers = nullptr;
  double timeout = 0;
  bool may_compile = true;
  bool only_at_hand = false;  ///< what is in no bundle nor in the store throws `NotAtHand`
  bool read_whole = false;    ///< otherwise an entry's parts stay in the store until they are used

  // A bundle needs neither of these, so their absence is reported only when it matters.
  std::shared_ptr<const Toolchain> toolchain;
  std::string why_no_toolchain;
  std::optional<Store> store;
  std::string why_no_store;

  std::vector<std::pair<Path, std::shared_ptr<const Bundle>>> bundles;
  bool own_builder_only = false;  ///< otherwise a bundle serves what any release made
  std::optional<int> driver_major;
  std::shared_ptr<Remote> remote;

  Say warn;
  std::function<void()> poll;
  // These two may be empty, and are called on any thread.
  Say log;
  std::function<void(const Entry&)> collect;

  /// Where to keep what only makes a later load faster. A server that runs from bundles leaves the
  /// store alone.
  [[nodiscard]] std::optional<Store> store_for_records() const {
    return bundles.empty() ? store : std::nullopt;
  }

  /// A driver cannot load a cubin from a later major release of CUDA.
  [[nodiscard]] bool driver_can_load(const std::string& builder) const {
    return !driver_major || leading_number(between(builder, "-", ".").value_or("")) <= driver_major;
  }
};

inline std::string unusable_bundle(const Path& path, const BundleError& error) {
  return concat("the bundle ", to_text(path), ' ', error.what(),
                ". Check CUBINET_BUNDLES, or make it again with cubinet prewarm.");
}

}  // namespace cubinet::detail

// A place that keeps entries: the bundles, the store or the remote.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cache/entry.hpp"

namespace cubinet::detail {

/// One wanted entry. Its key is not known yet, since that depends on where its includes lead.
struct Query {
  EntryId id;  ///< without its key
  /// The key that the source has now, if its compile made these includes through macros.
  std::function<std::string(const Fields& includes)> key_with;
  bool may_learn_includes = false;  ///< from its compile, so that `key_with` may matter
  /// Whether code for the target of that name would do as well.
  std::function<bool(std::string_view)> accepts_target;
  /// No trouble with a tier fails a load. It is told to this.
  std::function<void(const std::string&)> warn;

  [[nodiscard]] EntryId id_with(const Fields& includes) const {
    return {id.lookup, key_with(includes), id.target, id.builder};
  }
};

/// The right to compile one entry while others wait for it. It only saves work.
class Lease {
 public:
  virtual ~Lease() = default;
  /// Call it often, or the others stop waiting.
  virtual void renew() = 0;
};

/// Any thread may use one.
class Tier {
 public:
  using Poll = std::function<void()>;

  virtual ~Tier() = default;

  /// As in "loaded from the store".
  [[nodiscard]] virtual std::string_view name() const = 0;

  virtual std::optional<Entry> find(const Query& query) = 0;
  /// Waits while another holds it, calling `poll`, which may throw. The result may be null.
  virtual std::unique_ptr<Lease> lease(const Query& /*query*/, const Poll& /*poll*/) {
    return nullptr;
  }
  virtual void put(const Query& /*query*/, const Entry& /*entry*/) {}
};

}  // namespace cubinet::detail

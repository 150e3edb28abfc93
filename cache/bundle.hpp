// Many entries in one read-only file (docs/cache.md).
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <vector>

#include "cache/entry.hpp"
#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

/// The message completes "the bundle ...".
struct BundleError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Equal entries give equal bytes, in any order and however often each is given.
std::string encode_bundle(const std::vector<Entry>& entries);

/// Reads only its table of contents, and then the entries that are asked for.
class Bundle {
 public:
  /// Gives `size` bytes from `offset` on, or fewer if there are no more.
  using Read = std::function<std::string(std::uint64_t offset, std::uint64_t size)>;

  struct Item {
    Entry outline;  ///< without its sections
    std::uint64_t offset;
    std::uint64_t size;
  };

  // These, and `read`, throw `BundleError`.
  explicit Bundle(Read read);
  explicit Bundle(const Path& file);

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] Entry read(const Item& item) const;

 private:
  Read read_;
  std::vector<Item> items_;
};

}  // namespace cubinet::detail

#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cache/entry.hpp"
#include "runtime/platform/files.hpp"

namespace cubinet::detail {

class Index;

/// A folder of immutable entry files, and their index. Any number of threads and processes may
/// share it. No operation fails because of the index.
class Store {
 public:
  explicit Store(const Path& root) : folder_(root / "v1") {}

  /// Reads one file, and never opens the index. A damaged entry is a miss.
  [[nodiscard]] std::optional<Entry> find(const EntryId& id) const;

  /// The different `includes` of the entries that share a lookup digest.
  [[nodiscard]] std::vector<Fields> include_lists(const std::string& lookup) const;

  /// Throws `std::system_error` if the entry cannot be written.
  void put(const Entry& entry) const;

  /// The file to lock while compiling `id`, whose key need not be known yet.
  [[nodiscard]] Path lock_file(const EntryId& id) const;

 private:
  [[nodiscard]] Path shard(const std::string& lookup) const;
  [[nodiscard]] Path entry_file(const EntryId& id) const;
  /// Returns whether the index could be used.
  bool use_index(const std::function<void(Index&)>& use) const;

  Path folder_;
};

}  // namespace cubinet::detail

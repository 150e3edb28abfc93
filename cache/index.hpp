#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <stdexcept>
#include <vector>

#include "cache/entry.hpp"
#include "runtime/base/platform/files.hpp"

struct sqlite3;

namespace cubinet::detail {

struct IndexError : std::runtime_error {
  IndexError(const char* message, bool is_corrupt) : runtime_error(message), corrupt(is_corrupt) {}
  bool corrupt;
};

/// The SQLite table of a store's entries, by file name. It holds nothing that the entries do not.
/// Open it for one operation at a time: a connection must not cross a fork. Everything throws
/// `IndexError`, and waits only briefly for other writers.
class Index {
 public:
  /// If the index is new, `fill` is called to add the entries that exist.
  Index(const Path& file, const std::function<void(Index&)>& fill);

  void add(const std::string& name, const Entry& entry, std::size_t file_size);
  /// Forgets all others.
  void keep_only(const std::set<std::string>& names);

  [[nodiscard]] std::vector<Fields> include_lists(const std::string& lookup);
  /// Some of those whose label starts with `prefix`.
  [[nodiscard]] Fields names_labelled(const std::string& prefix);
  [[nodiscard]] std::uint64_t total_size();

 private:
  /// Runs one statement, and returns the first column of each row.
  Fields run(const char* sql, const Fields& values = {});
  void check(int status);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace cubinet::detail

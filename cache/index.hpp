#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

#include "cache/entry.hpp"
#include "runtime/platform/files.hpp"

struct sqlite3;

namespace cubinet::detail {

struct IndexError : std::runtime_error {
  IndexError(const char* message, bool is_corrupt) : runtime_error(message), corrupt(is_corrupt) {}
  bool corrupt;
};

/// The SQLite table of a store's entries. It holds nothing that the entries do not. Open it for
/// one operation at a time: a connection must not cross a fork. Everything throws `IndexError`,
/// and waits only briefly for other writers.
class Index {
 public:
  /// If the index is new, `fill` is called to add the entries that exist.
  Index(const Path& file, const std::function<void(Index&)>& fill);

  void add(const Entry& entry, std::size_t file_size);
  [[nodiscard]] std::vector<Fields> include_lists(const std::string& lookup);

 private:
  /// Runs one statement, and returns the first column of each row.
  Fields run(const char* sql, const Fields& values = {});
  void check(int status);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace cubinet::detail

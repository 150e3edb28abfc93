#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "cache/entry.hpp"
#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

class Index;

/// A folder of immutable entry files, and their index. Any number of threads and processes may
/// share it. No operation fails because of the index, and none deletes a file that is not ours.
class Store {
 public:
  static constexpr std::uint64_t default_limit = std::uint64_t{10} << 30U;

  struct File {
    Path path;
    std::uint64_t size;
    std::filesystem::file_time_type used;
  };

  /// Who may enter the folders that it makes.
  enum class Access : std::uint8_t { this_user, by_umask };

  explicit Store(const Path& root, std::uint64_t limit = default_limit,
                 Access access = Access::this_user)
      : folder_(root / "v1"), limit_(limit), access_(access) {}

  /// Creates what is missing of a folder in the store. Throws `std::system_error`.
  void create_folder(const Path& folder) const;

  /// Reads one file, and never opens the index. A damaged entry is a miss.
  [[nodiscard]] std::optional<Entry> find(const EntryId& id) const;

  /// The different `includes` of the entries that share a lookup digest.
  [[nodiscard]] std::vector<Fields> include_lists(const std::string& lookup) const;

  /// Some of the entries whose label starts with `prefix`.
  [[nodiscard]] std::vector<Entry> labelled(const std::string& prefix) const;

  /// Evicts others if the store is then over its limit. Throws `std::system_error` if the entry
  /// cannot be written.
  void put(const Entry& entry) const;

  /// The file to lock while compiling `id`, whose key need not be known yet.
  [[nodiscard]] Path lock_file(const EntryId& id) const { return folder_ / "locks" / id.slot(); }

  /// Where NVRTC's workers keep precompiled heads. Those are no entries, and are checked by whoever
  /// reads them, but they count against the limit and are evicted alike.
  [[nodiscard]] Path heads() const { return folder_ / "heads"; }
  /// One takes 200 to 500 MB, and must not push the entries out.
  [[nodiscard]] bool has_room_for_heads() const { return limit() >= std::uint64_t{4} << 30U; }
  static bool is_a_head(const Path& file) { return file.extension() == ".head"; }

  [[nodiscard]] Path root() const { return folder_.parent_path(); }
  [[nodiscard]] std::uint64_t limit() const { return limit_; }

  /// The least recently used come first.
  [[nodiscard]] std::vector<File> files() const;
  /// Nothing, if the file is damaged or holds another entry than its name says.
  static std::optional<Entry> read(const Path& file);

  // These return the files that they removed.

  /// Keeps the most recently used that fit, and removes what killed processes left behind.
  std::vector<File> shrink_to(std::uint64_t bytes) const;  // NOLINT(modernize-use-nodiscard)
  /// Removes damaged entries, and rebuilds the index.
  [[nodiscard]] std::vector<File> verify() const;

 private:
  [[nodiscard]] Path entry_file(const std::string& name) const;
  static std::vector<File> files_in(const Path& folder);
  void remove_leftovers() const;
  /// Returns whether the index could be used.
  bool use_index(const std::function<void(Index&)>& use) const;

  Path folder_;
  std::uint64_t limit_;
  Access access_;
};

std::uint64_t total_size(const std::vector<Store::File>& files);

}  // namespace cubinet::detail

#include "cache/store.hpp"

#include <algorithm>

#include "cache/index.hpp"
#include "runtime/base/digest.hpp"
#include "runtime/base/platform/file_lock.hpp"

namespace cubinet::detail {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using FileClock = fs::file_time_type::clock;

std::string name_of(const EntryId& id) {
  return id.lookup + "-" + digest_of({id.key, id.target, id.builder}) + ".entry";
}

bool is_hexadecimal(std::string_view text, std::size_t length) {
  return text.size() == length &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_our_name(const Path& file) {
  const std::string stem = to_text(file.stem());
  return (file.extension() == ".entry" || Store::is_a_head(file)) &&
         stem.size() == 2 * digest_size + 1 && stem[digest_size] == '-' &&
         is_hexadecimal(stem.substr(0, digest_size), digest_size) &&
         is_hexadecimal(stem.substr(digest_size + 1), digest_size);
}

std::vector<Path> shards_in(const Path& folder) {
  auto shards = list_folder(folder / "entries");
  std::erase_if(shards, [](const Path& shard) {
    std::error_code ignored;
    return !is_hexadecimal(to_text(shard.filename()), 2) || fs::is_symlink(shard, ignored);
  });
  return shards;
}

bool is_older_than(const Path& file, std::chrono::seconds age) {
  std::error_code missing;
  const auto written = fs::last_write_time(file, missing);
  return !missing && FileClock::now() - written > age;
}

bool try_remove(const Path& file) {
  std::error_code ignored;
  return fs::remove(file, ignored);
}

}  // namespace

std::uint64_t total_size(const std::vector<Store::File>& files) {
  std::uint64_t total = 0;
  for (const auto& file : files) total += file.size;
  return total;
}

std::optional<Entry> Store::read(const Path& file) {
  if (is_a_head(file)) return std::nullopt;
  auto entry = decode_entry(read_file(file).value_or(""));
  return entry && name_of(entry->id) == to_text(file.filename()) ? std::move(entry) : std::nullopt;
}

std::optional<Entry> Store::find(const EntryId& id) const {
  const Path file = entry_file(name_of(id));
  auto entry = read(file);
  // A file's time is that of its last use. Many loads in a row write it once.
  std::error_code read_only;
  if (entry && is_older_than(file, 1min)) fs::last_write_time(file, FileClock::now(), read_only);
  return entry;
}

std::vector<Fields> Store::include_lists(const std::string& lookup) const {
  std::vector<Fields> lists;
  const bool is_usable = use_index([&](Index& index) { lists = index.include_lists(lookup); });
  if (is_usable && !lists.empty()) return lists;
  // The index is unusable, has lost rows, or was busy when the entry was written.
  for (const auto& file : list_folder(entry_file(lookup).parent_path(), lookup)) {
    const auto entry = read(file);
    if (!entry) continue;
    lists.push_back(entry->includes);
    if (is_usable)
      use_index([&](Index& index) {
        index.add(name_of(entry->id), *entry, encode_entry(*entry).size());
      });
  }
  return lists;
}

std::vector<Entry> Store::labelled(const std::string& prefix) const {
  Fields names;
  use_index([&](Index& index) { names = index.names_labelled(prefix); });
  std::vector<Entry> entries;
  for (const auto& name : names) {
    if (auto entry = read(entry_file(name))) entries.push_back(std::move(*entry));
  }
  return entries;
}

void Store::create_folder(const Path& folder) const {
  if (access_ == Access::this_user) return create_private_folder(folder);
  fs::create_directories(folder);
}

void Store::put(const Entry& entry) const {
  const std::string bytes = encode_entry(entry);
  const std::string name = name_of(entry.id);
  create_folder(entry_file(name).parent_path());
  write_by_rename(entry_file(name), bytes);

  std::uint64_t total = 0;
  const bool is_indexed = use_index([&](Index& index) {
    index.add(name, entry, bytes.size());
    total = index.total_size() + total_size(files_in(heads()));
  });
  if (!is_indexed) total = total_size(files());
  // Going a little further spares the next entries a walk over the whole store.
  if (total > limit_) shrink_to(limit_ - limit_ / 10);
}

std::vector<Store::File> Store::files_in(const Path& folder) {
  std::vector<File> found;
  for (Path& path : list_folder(folder)) {
    std::error_code gone;
    const auto size = fs::file_size(path, gone);
    if (gone || !is_our_name(path)) continue;
    const auto used = fs::last_write_time(path, gone);
    if (!gone) found.push_back({std::move(path), size, used});
  }
  return found;
}

std::vector<Store::File> Store::files() const {
  std::vector<File> found = files_in(heads());
  for (const Path& shard : shards_in(folder_))
    std::ranges::move(files_in(shard), std::back_inserter(found));
  std::sort(found.begin(), found.end(),
            [](const File& a, const File& b) { return a.used < b.used; });
  return found;
}

std::vector<Store::File> Store::shrink_to(std::uint64_t bytes) const {
  const auto all = files();
  std::uint64_t total = total_size(all);
  std::vector<File> removed;
  std::set<std::string> kept;
  // A reader has the whole file or a miss, since removing one does not change it.
  for (const File& file : all) {
    if (total > bytes && (try_remove(file.path) || !is_file(file.path))) {
      total -= file.size;
      removed.push_back(file);
    } else {
      kept.insert(to_text(file.path.filename()));
    }
  }
  use_index([&](Index& index) { index.keep_only(kept); });
  remove_leftovers();
  return removed;
}

std::vector<Store::File> Store::verify() const {
  std::vector<File> damaged = files();
  std::erase_if(damaged, [](const File& file) {
    return is_a_head(file.path) || read(file.path) || !is_file(file.path);
  });
  for (const File& file : damaged) try_remove(file.path);
  if (use_index([](Index&) {})) try_remove(folder_ / "index.sqlite");
  use_index([](Index&) {});
  return damaged;
}

void Store::remove_leftovers() const {
  std::vector<Path> folders = shards_in(folder_);
  folders.push_back(heads());
  for (const Path& folder : folders) {
    for (const Path& file : list_folder(folder, temporary_prefix)) {
      if (is_older_than(file, 1h)) try_remove(file);
    }
  }
  // Releasing a lock removes its file.
  for (const Path& file : list_folder(folder_ / "locks")) {
    if (is_hexadecimal(to_text(file.filename()), digest_size)) FileLock(file).try_acquire();
  }
}

Path Store::entry_file(const std::string& name) const {
  return folder_ / "entries" / name.substr(0, 2) / name;
}

bool Store::use_index(const std::function<void(Index&)>& use) const {
  const Path file = folder_ / "index.sqlite";
  const auto fill = [&](Index& index) {
    for (const File& each : files()) {
      if (const auto entry = read(each.path)) index.add(name_of(entry->id), *entry, each.size);
    }
  };
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      Index index(file, fill);
      use(index);
      return true;
    } catch (const IndexError& error) {
      if (!error.corrupt || !try_remove(file)) break;
    }
  }
  return false;
}

}  // namespace cubinet::detail

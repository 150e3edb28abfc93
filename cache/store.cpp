#include "cache/store.hpp"

#include "cache/digest.hpp"
#include "cache/index.hpp"

namespace cubinet::detail {
namespace {

template <class Visit>
void for_each_entry(const Path& shard, std::string_view prefix, Visit visit) {
  for (const auto& file : list_folder(shard, prefix)) {
    if (file.extension() != ".entry") continue;
    const std::string bytes = read_file(file).value_or("");
    if (const auto entry = decode_entry(bytes)) visit(*entry, bytes.size());
  }
}

}  // namespace

std::optional<Entry> Store::find(const EntryId& id) const {
  auto entry = decode_entry(read_file(entry_file(id)).value_or(""));
  if (entry && entry->id == id) return entry;
  return std::nullopt;
}

std::vector<Fields> Store::include_lists(const std::string& lookup) const {
  std::vector<Fields> lists;
  if (use_index([&](Index& index) { lists = index.include_lists(lookup); }) && !lists.empty()) {
    return lists;
  }
  // The index is unusable, or was busy when the entry was written.
  for_each_entry(shard(lookup), lookup,
                 [&](const Entry& entry, std::size_t) { lists.push_back(entry.includes); });
  return lists;
}

void Store::put(const Entry& entry) const {
  const std::string bytes = encode_entry(entry);
  create_private_folder(shard(entry.id.lookup));
  write_by_rename(entry_file(entry.id), bytes);
  use_index([&](Index& index) { index.add(entry, bytes.size()); });
}

Path Store::lock_file(const EntryId& id) const {
  return folder_ / "locks" / digest_of({id.lookup, id.target, id.builder});
}

Path Store::shard(const std::string& lookup) const {
  return folder_ / "entries" / lookup.substr(0, 2);
}

Path Store::entry_file(const EntryId& id) const {
  return shard(id.lookup) /
         (id.lookup + "-" + digest_of({id.key, id.target, id.builder}) + ".entry");
}

bool Store::use_index(const std::function<void(Index&)>& use) const {
  const Path file = folder_ / "index.sqlite";
  const auto fill = [&](Index& index) {
    for (const auto& shard : list_folder(folder_ / "entries")) {
      for_each_entry(shard, {},
                     [&](const Entry& entry, std::size_t size) { index.add(entry, size); });
    }
  };
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      Index index(file, fill);
      use(index);
      return true;
    } catch (const IndexError& error) {
      std::error_code ignored;
      if (!error.corrupt || !std::filesystem::remove(file, ignored)) break;
    }
  }
  return false;
}

}  // namespace cubinet::detail

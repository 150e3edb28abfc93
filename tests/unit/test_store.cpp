#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "cache/bundle.hpp"
#include "cache/compile_lock.hpp"
#include "cache/store.hpp"
#include "runtime/base/digest.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

namespace {

Entry random_entry(unsigned seed) {
  Dice dice(seed);
  const auto bytes = [&] { return dice.jumble({"a", std::string(1, '\0'), "\xff", "\n"}, 20); };
  return {{digest("lookup"), digest(bytes()), "sm_90", bytes()},
          bytes(),
          {bytes(), bytes()},
          {{"x", bytes()}, {"y", bytes()}}};
}

}  // namespace

TEST_CASE("the digest is XXH3-128") { CHECK(digest("") == "99aa06d3014798d86001c324468d497f"); }

TEST_CASE("a file's digest is that of its bytes, whatever its size") {
  const ScratchFolder folder;
  const Path file = folder.path / "file";
  CHECK_FALSE(digest_of_file(file));
  for (const std::size_t size : {0, 1, 262'143, 262'144, 262'145, 1'000'003}) {
    std::string bytes(size, '\0');
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251);
    write_by_rename(file, bytes);
    CHECK(digest_of_file(file) == digest(bytes));
  }
}

TEST_CASE("an entry survives encoding, and no truncation or flipped bit goes unnoticed") {
  for (unsigned seed = 0; seed < 5; ++seed) {
    const Entry entry = random_entry(seed);
    const std::string bytes = encode_entry(entry);
    REQUIRE(decode_entry(bytes) == entry);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      std::string flipped = bytes;
      flipped[i] = static_cast<char>(flipped[i] ^ (1 << (i % 8)));
      REQUIRE_FALSE(decode_entry(flipped));
      REQUIRE_FALSE(decode_entry(bytes.substr(0, i)));
    }
  }
}

TEST_CASE("a store of format 1 opens") {
  const Path sample = Path(__FILE__).parent_path().parent_path() / "formats/store-1";
  const EntryId id{digest("lookup"), digest("key"), "sm_90", "builder"};
  const auto entry = Store(sample).find(id);
  CHECK(entry == Entry{id, "label", {"@0.0@\"a.h\""}, {{"cubin", "bytes"}}});

  const auto in_parts = Store(sample).find({id.lookup, id.key, "sm_80", id.builder});
  CHECK(in_parts.value_or(Entry()).sections["log"] == "at once");
  CHECK(in_parts->sections.at("part 0") == "later");
}

TEST_CASE("another target or builder misses") {
  const ScratchFolder folder;
  const Store store(folder.path);
  const Entry entry = random_entry(1);
  store.put(entry);
  CHECK(store.find(entry.id) == entry);
  CHECK_FALSE(store.find({entry.id.lookup, entry.id.key, "sm_80", entry.id.builder}));
  CHECK_FALSE(store.find({entry.id.lookup, entry.id.key, "sm_90", "newer"}));
}

TEST_CASE("a damaged index is rebuilt from the entries") {
  const ScratchFolder folder;
  const Store store(folder.path);
  store.put(random_entry(1));
  folder.write("v1/index.sqlite", std::string(4096, 'x'));
  store.put(random_entry(2));
  std::filesystem::remove_all(folder.path / "v1/entries");
  CHECK(store.include_lists(digest("lookup")).size() == 2);
}

TEST_CASE("eviction beside readers and writers never shows a wrong entry") {
  const ScratchFolder folder;
  const Store store(folder.path, 2000);
  std::atomic<int> wrong = 0;
  std::atomic<int> hits = 0;
  {
    std::vector<std::jthread> threads;
    for (unsigned thread = 0; thread < 4; ++thread) {
      threads.emplace_back([&, thread] {
        for (unsigned seed = 0; seed < 30; ++seed) {
          Entry entry = random_entry(seed);
          entry.id.key = digest(std::to_string(seed));
          if (seed % 2 == thread % 2) store.put(entry);
          if (const auto found = store.find(entry.id)) ++(found == entry ? hits : wrong);
        }
      });
    }
  }
  CHECK(wrong == 0);
  CHECK(hits > 0);
  CHECK(store.files().size() < 15);
}

TEST_CASE("a bundle gives back its entries, or says that it is damaged") {
  const std::vector entries{random_entry(1), random_entry(2), random_entry(3)};
  const std::string bytes = encode_bundle(entries);
  CHECK(bytes == encode_bundle({entries[2], entries[0], entries[1], entries[0]}));
  const auto read_all = [](const std::string& file) {
    const Bundle bundle([&](std::uint64_t offset, std::uint64_t size) {
      return file.substr(std::min(offset, file.size()), size);
    });
    std::vector<Entry> found;
    for (const auto& item : bundle.items()) found.push_back(bundle.read(item));
    return found;
  };
  CHECK(std::ranges::is_permutation(read_all(bytes), entries));
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string flipped = bytes;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << (i % 8)));
    REQUIRE_THROWS_AS(read_all(flipped), BundleError);
    REQUIRE_THROWS_AS(read_all(bytes.substr(0, i)), BundleError);
  }
}

TEST_CASE("a waiter polls, and gives up on a holder that shows no progress") {
  const ScratchFolder folder;
  const CompileLock holder(folder.path / "lock", [] { FAIL("nobody holds it"); });
  int polls = 0;
  {
    const CompileLock waiter(
        folder.path / "lock", [&] { ++polls; }, std::chrono::milliseconds(200));
  }
  CHECK(polls > 0);
  CHECK(FileLock(folder.path / "lock").try_acquire() == FileLock::Attempt::busy);
}

#include <doctest/doctest.h>

#include <atomic>
#include <thread>

#include "runtime/base/platform/code_pages.hpp"
#include "runtime/base/platform/file_lock.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("a file with a name in any script is written, replaced, listed and read in part") {
  const ScratchFolder folder;
  const std::string name = "\xe5\xbc\xa0 \xc3\xa9\xf0\x9f\x98\x80";
  folder.write(to_path(name), "old");
  folder.write(to_path(name), "0123\r\n\x1a");
  const auto files = list_folder(folder.path);
  REQUIRE(files.size() == 1);
  CHECK(to_text(files[0].filename()) == name);
  CHECK(read_file(files[0]) == "0123\r\n\x1a");
  CHECK(read_file(files[0], 1, 2) == "12");
  CHECK(read_file(files[0], 99) == "");
  CHECK_FALSE(read_file(folder.path));
  CHECK_FALSE(is_file(folder.path / to_path("\xd6\xd0\xff")));
  CHECK_FALSE(others_can_write(folder.path));
}

TEST_CASE("a file is replaced while it is open, and its reader keeps the old bytes") {
  const ScratchFolder folder;
  folder.write("held", "old");
  {
    const InputFile held(folder.path / "held");
    folder.write("held", "new");
    CHECK(read_file(folder.path / "held") == "new");
    std::string bytes(3, ' ');
    CHECK(held.read(0, bytes) == 3);
    CHECK(bytes == "old");
  }
  CHECK(list_folder(folder.path).size() == 1);
}

TEST_CASE("a write that fails leaves nothing behind") {
  const ScratchFolder folder;
  folder.write("taken/file");
  CHECK_THROWS_AS(write_by_rename(folder.path / "taken", "x"), std::system_error);
  CHECK(list_folder(folder.path).size() == 1);
}

TEST_CASE("a lock has one holder at a time, and its file goes with the last") {
  const ScratchFolder folder;
  std::atomic<int> holders = 0;
  std::atomic<int> faults = 0;
  const auto take_turns = [&] {
    for (int turns = 0; turns < 50;) {
      FileLock lock(folder.path / "lock");
      if (lock.try_acquire() != FileLock::Attempt::acquired) continue;
      faults += holders++;
      std::this_thread::yield();
      --holders;
      ++turns;
    }
  };
  {
    const std::array threads{std::jthread(take_turns), std::jthread(take_turns)};
  }
  CHECK(faults == 0);
  CHECK(list_folder(folder.path).empty());
  CHECK(FileLock(folder.path / "missing/lock").try_acquire() == FileLock::Attempt::unavailable);
}

TEST_CASE("code pages convert, and refuse what is not theirs") {
  const std::string middle = "\xe4\xb8\xad";
  CHECK(to_utf8("\xd6\xd0", CodePage::gbk) == middle);
  CHECK(to_utf8("\xa4\xa4", CodePage::big5) == middle);
  CHECK(to_utf8("\x92\x86", CodePage::shift_jis) == middle);
  CHECK(to_utf8("-N", CodePage::utf16_little) == middle);
  CHECK(to_utf8("N-", CodePage::utf16_big) == middle);
  CHECK_FALSE(to_utf8("\xd6\xd0", CodePage::utf8));
  CHECK_FALSE(to_utf8("\xd6", CodePage::gbk));
  CHECK_FALSE(to_utf8("abc", CodePage::utf16_little));
}

#include <doctest/doctest.h>

#include "runtime/deploy/manifest.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet;
using namespace cubinet::detail;

TEST_CASE("a recorded load reads back as it was, in the manifest's new folder") {
  const Path root = std::filesystem::current_path().root_path();
  const std::string old = to_text(root) + "old/";
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const auto text = [&] {
      return dice.jumble({"a", " ", "\"", "\\", "\xe4\xb8\xad", "<1, 2>"}, 4);
    };
    const std::string folder = dice.pick({"inc", "two words", "a,b"});
    const KernelRequest load{
        root / "old/src/k.cu",
        text(),
        {.template_args = {text(), text()},
         .defines = {{"N", text()}},
         .options = {dice.pick({"-I", "-O3 -I ", "--include-path="}) + old + folder, "-DX=1"},
         .include_dirs = {root / "elsewhere"}}};
    const std::string manifest = add_to_manifest("", root / "old/m.json", load).value();
    REQUIRE_FALSE(add_to_manifest(manifest, root / "old/m.json", load));

    const auto read = std::get<KernelRequest>(read_manifest(manifest, root / "new/m.json").at(0));
    REQUIRE(read.source.path == root / "new/src/k.cu");
    REQUIRE(read.name == load.name);
    REQUIRE(read.options.template_args == load.options.template_args);
    REQUIRE(read.options.defines == load.options.defines);
    REQUIRE(read_options({.options = read.options.options}).search.folders ==
            std::vector{root / "new" / folder});
    REQUIRE(read.options.include_dirs == load.options.include_dirs);
  }
}

TEST_CASE("a damaged manifest is read or refused, and nothing else") {
  const std::string sound =
      R"({"version": 1, "loads": [{"source": "k.cu", "defines": {"N": [1, true]},
    "options": ["-Ia"]}, {"extension": "e", "sources": ["a.cu", {"cpp": "x"}], "torch": "2"}]})";
  REQUIRE(read_manifest(sound, "m.json").size() == 3);
  int refused = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Dice dice(seed);
    std::string text = sound;
    text.replace(dice.below(text.size()), dice.below(7),
                 dice.pick({"", "[]", "{}", "null", "-1", "\"\"", "1e999"}));
    try {
      read_manifest(text, "m.json");
    } catch (const ArgumentError&) {
      ++refused;
    }
  }
  CHECK(refused > 1000);
}

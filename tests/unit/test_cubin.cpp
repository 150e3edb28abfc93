#include <doctest/doctest.h>

#include "cache/bundle.hpp"
#include "runtime/base/text.hpp"
#include "runtime/cubin/contents.hpp"
#include "runtime/cubin/line_table.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

namespace {

/// Of tests/formats/tuned-3/k.cu and twice.cu, with line information.
std::string sample_cubin() {
  const Bundle bundle(to_path(__FILE__).parent_path() / "../formats/tuned-3/sm_90.bundle");
  for (const Bundle::Item& item : bundle.items()) {
    if (contains(item.outline.label, " link ")) return bundle.read(item).sections.at("cubin");
  }
  return {};
}

}  // namespace

TEST_CASE("a cubin's files take any names, and its kernels stay as they were") {
  std::string bytes = sample_cubin();
  std::string last = "/k.cu";
  for (unsigned seed = 0; seed < 50; ++seed) {
    const std::string next = concat('/', Dice(seed).jumble({"a", "b c", "é", "d/e"}, 90), "k/k.cu");
    int found = 0;
    cubin::rename_files(bytes,
                        [&](std::string_view name) { return name == last ? (++found, next) : ""; });
    REQUIRE(found == 1);
    last = next;
    const auto kernels = cubin::read_contents(cubin::Elf(bytes)).kernels;
    REQUIRE(kernels.size() == 1);
    REQUIRE(kernels[0].parameter_sizes == std::vector<std::size_t>{24, 8});
  }
}

TEST_CASE("a damaged cubin is read or refused, and is never overrun") {
  const std::string sound = sample_cubin();
  int refused = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Dice dice(seed);
    std::string bytes =
        sound.substr(0, seed % 8 == 0 ? dice.below(sound.size()) + 1 : sound.size());
    for (int i = 0; i < 12; ++i)
      bytes[dice.below(bytes.size())] = static_cast<char>(dice.below(256));
    cubin::rename_files(bytes, [](std::string_view) { return "/some/where.cu"; });
    try {
      cubin::read_contents(cubin::Elf(bytes));
    } catch (const cubin::Damaged&) {
      ++refused;
    }
  }
  REQUIRE((refused > 200 && refused < 1900));
}

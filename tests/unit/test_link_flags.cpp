#include <doctest/doctest.h>

#include "runtime/base/text.hpp"
#include "runtime/nvrtc/link_flags.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

namespace {
Fields canonical_link_flags(const Fields& entries) {
  return convert_link_paths(entries, [](const std::string& path) { return path; });
}
}  // namespace

TEST_CASE("a linker's flags mean the same however they are spelled and split into entries") {
  const std::vector<Fields> spellings{
      {"-Llib", "-L lib", "-Wl,-L,lib", "-Xlinker -Llib"},
      {"-lm", "-lcudart", "-Wl,--as-needed", "-Wl,-rpath-link,x", "-Wl,-soname,libown.so", "-s"},
      {"-lown", "-l own", "-Wl,-lown"},
      {"-Wl,-rpath,a,-rpath,b", "-Wl,-rpath=a:b", "-Xlinker --rpath -Xlinker a:b"},
      {"-Wl,--whole-archive x.a", "-Wl,--whole-archive,x.a"},
  };
  const Fields expected{"-L\"lib\"",           "-lown",  "-Wl,-rpath,\"a\"", "-Wl,-rpath,\"b\"",
                        "-Wl,--whole-archive", "\"x.a\""};
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Fields entries = Dice(seed).scatter(spellings);
    REQUIRE(canonical_link_flags(entries) == expected);
  }
  CHECK(canonical_link_flags(expected) == expected);
  CHECK(canonical_link_flags({"-L/x -lm -ltorch -l"}).empty());
}

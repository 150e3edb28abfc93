#include <doctest/doctest.h>

#include "runtime/base/text.hpp"
#include "runtime/nvrtc/flags.hpp"
#include "runtime/nvrtc/target.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;
using Strings = std::vector<std::string>;

namespace {
Flags read(const Strings& entries) { return read_options({.options = entries}); }
}  // namespace

TEST_CASE("flags mean the same however they are spelled and split into entries") {
  const std::vector<Strings> spellings{
      {"--use_fast_math", "-use_fast_math"},
      {"--maxrregcount 60", "-maxrregcount=60"},
      {"-Xptxas -O3", "-Xptxas=-v,-O3", "--ptxas-options -O3"},
      {"-DX=1", "-D X=1", "-DX", "--define-macro=X", "-Xcompiler -Wall,-DX=1"},
      {"-t 4", "-t4", "--threads=4", "-O3", "-gencode arch=compute_80,code=sm_80", "-Xcompiler /O2",
       "-m64"},
      {"-std=c++20", "--std c++2a"},
  };
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Strings entries = Dice(seed).scatter(spellings);
    CAPTURE(join(entries, "|"));
    const Flags flags = read(entries);
    REQUIRE(flags.nvrtc_options() ==
            Strings{"--std=c++20", "--maxrregcount=60", "--use_fast_math", "--ptxas-options=-O3"});
    REQUIRE(flags.search.definitions == "#undef X\n#define X 1\n");
    REQUIRE(flags.unknown.empty());
  }
}

TEST_CASE("any flags are read, or refused with an ArgumentError") {
  const Strings pieces{"-D", "-I", "-Xcompiler", "-Xptxas", "-std", "--", "=",
                       " ",  ",",  "\"",         "'",       "\\",   "a"};
  int accepted = 0;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    Dice dice(seed);
    try {
      accepted += read({dice.jumble(pieces, 6), dice.jumble(pieces, 6)}).standard == 17 ? 1 : 0;
    } catch (const cubinet::ArgumentError& error) {
      REQUIRE(contains(error.what(), "\n"));
    }
  }
  CHECK(accepted > 1000);
}

TEST_CASE("a path may have spaces and backslashes") {
  const Flags flags = read({"-I/a b/c -O3", "-I\"/d e\"", R"(-IC:\f)", "-isystem", "/it's"});
  CHECK(flags.search.folders == std::vector<Path>{"/a b/c", "/d e", R"(C:\f)", "/it's"});
}

TEST_CASE("a comma separates macros only outside a type or a string") {
  CHECK(read({"-DA=1,B"}).search.definitions == "#undef A\n#define A 1\n#undef B\n#define B 1\n");
  CHECK(read({"-DA=P<x,y>"}).search.definitions == "#undef A\n#define A P<x,y>\n");
  CHECK(read({R"(-DA=\"x,y\")"}).search.definitions == "#undef A\n#define A \"x,y\"\n");
}

TEST_CASE("a flag that merely starts like a known one is unknown") {
  CHECK(read({"-time", "-lto", "-maxreg=3", "-lcublas"}).unknown == Strings{"-time", "-maxreg=3"});
}

TEST_CASE("spellings of one target are the same") {
  for (const char* name : {"sm_90", "sm_90a", "compute_90", "9.0", "9.0+PTX", "90"}) {
    CHECK(Target::parse(name).name() == "sm_90");
  }
  CHECK_THROWS_AS(Target::parse("sm_80,sm_90"), cubinet::ArgumentError);
}

TEST_CASE("MSVC's flags are read, and a path that looks like one is not") {
  Flags flags;
  read_host_flags({"/DA=1 /UB /O2", "/I", "/Data", "-I", "/Users", "/Ithere", "/std:c++20"}, flags);
  CHECK(flags.search.definitions == "#undef A\n#define A 1\n#undef B\n");
  CHECK(flags.search.folders == std::vector<Path>{"/Data", "/Users", "there"});
  CHECK(flags.standard == 20);
}

TEST_CASE("the last of a host flag and its opposite holds, and harmless ones change no key") {
  const auto dialect = [](const Strings& entries) {
    Flags flags;
    read_host_flags(entries, flags);
    CHECK(flags.unknown.empty());
    return flags.dialect();
  };
  CHECK(dialect({"-O3 -g0 -Wall -Wl,-rpath,/a -fPIC -fno-plt -pthread -march=native -mtune=haswell",
                 "-fvisibility=hidden -fstack-protector-strong -fno-strict-aliasing -std=c99",
                 "/O2 /EHsc /wd4819 /Zc:__cplusplus /MD -L /a -fexec-charset=UTF-8"})
            .empty());
  CHECK(dialect({"-fshort-enums -fpack-struct -fno-short-enums -fno-pack-struct"}).empty());
  CHECK(dialect({"-fsigned-char -fno-signed-char"}) == Strings{"-funsigned-char"});
}

TEST_CASE("only nvcc reads a comma as a list") {
  Flags host;
  read_host_flags({"-DA=1,B -Ia,b"}, host);
  CHECK(host.search.definitions == "#undef A\n#define A 1,B\n");
  CHECK(host.search.folders == std::vector<Path>{"a,b"});
  CHECK(read({"-UA,B"}).search.definitions == "#undef A\n#undef B\n");
  CHECK(read({"-isystem=a,. -I..,d"}).search.folders == std::vector<Path>{"..", "d", "a", "."});
  const auto moved = [](const std::string& path) { return "x/" + path; };
  CHECK(read(convert_flag_paths({"-isystem=a,. -I..,d"}, false, moved)).search.folders ==
        std::vector<Path>{"x/..", "x/d", "x/a", "x/."});
}

TEST_CASE("a family's code serves its later members") {
  CHECK(Target::parse("sm_103").is_served_by("sm_100f"));
  CHECK_FALSE(Target::parse("sm_103").is_served_by("sm_100"));
  CHECK_FALSE(Target::parse("sm_100").is_served_by("sm_103f"));
  CHECK_FALSE(Target::parse("sm_120").is_served_by("sm_100f"));
}

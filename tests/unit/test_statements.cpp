#include <doctest/doctest.h>

#include <algorithm>

#include "runtime/base/text.hpp"
#include "runtime/source/repairs.hpp"
#include "runtime/source/statements.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("a declaration is taken apart, whatever surrounds it") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    const std::string type =
        dice.pick({"int", "static const A", "std::map<int, B<2>>", "a::B const"});
    const std::string declarator = dice.pick({"x", "*x", "* const x", "x[2][N]", "S::x"});
    const std::string value =
        dice.pick({"", "= f<1, 2>(a, b)", "(1, 2)", "{{1}, 2}", "= [] { return 1; }()"});
    const std::string text =
        concat(dice.pick({"", "void f() {}", "namespace n {", "#define A\n", "case 1:"}), ' ', type,
               ' ', dice.pick({"", "y, ", "*y = g(1, 2), ", "y{1}, "}), declarator, ' ', value,
               dice.pick({";", ", z;"}));
    CAPTURE(text);
    const auto tokens = tokenize(text);
    const auto at = read_variable_declaration(
        tokens, std::find(tokens.begin(), tokens.end(), "x") - tokens.begin());
    REQUIRE(at);
    CHECK(spell(at->specifiers(tokens)) == type);
    CHECK(spell(Tokens(tokens).subspan(at->declarator, at->initialiser - at->declarator)) ==
          declarator);
    CHECK(spell(Tokens(tokens).subspan(at->initialiser, at->end - at->initialiser)) == value);
  }
}

TEST_CASE("no repair moves a line, even in nonsense") {
  using Kind = Repair::Kind;
  int repaired = 0;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    Dice dice(seed);
    const std::string text =
        dice.jumble({"static A x", " auto y", "[n]", "[]", ";", ";", ",", "=", "(", ")", "{", "}",
                     "\n", "k<<<1>>>(", "<", ">", "*", "::"},
                    12);
    const auto tokens = tokenize(text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      for (const Kind kind : {Kind::global, Kind::local, Kind::array, Kind::launch}) {
        if (!can_repair(kind, tokens, i)) continue;
        Edits edits(text);
        apply_repairs({{kind, 0, i}}, {}, 0, tokens, edits);
        REQUIRE(std::ranges::count(edits.apply(), '\n') == std::ranges::count(text, '\n'));
        ++repaired;
      }
    }
  }
  CHECK(repaired > 100);
}

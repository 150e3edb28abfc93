#include <doctest/doctest.h>

#include "runtime/base/text.hpp"
#include "runtime/source/instantiations.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("explicit instantiations are found among other uses of the word, and nothing else is") {
  const std::vector<std::string> instantiations{
      "template void f<int>(int a, T<2> b)", "extern template struct S<int>",
      "template __global__ void k<1>(float*)", "template\nconst int v<int>"};
  const std::vector<std::string> others{"template <class T> void f(T);",
                                        "template <> void f<int>(int);",
                                        "int a = x.template f<int>();",
                                        "typename A::template B<int> b;",
                                        "p->template f<1>();",
                                        "template PARAMETERS void f(T*);",
                                        "template void f<\n#if A\nint\n#endif\n>();",
                                        "\n#define WORD template\n",
                                        "\n#define V(p) template p int v<T*> = 1;\n"};
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    std::string text = "#define PARAMETERS <class T>\n";
    std::vector<std::string> expected;
    for (std::size_t count = dice.below(6); count > 0; --count) {
      if (dice.below(2) == 0) {
        text += dice.pick(others);
        continue;
      }
      const std::string& each = expected.emplace_back(dice.pick(instantiations));
      const bool is_macro = !contains(each, "\n") && dice.below(2) == 0;
      text += is_macro ? concat("\n#define M ", each, '\n') : each + ';';
    }
    CAPTURE(text);
    MacroIndex macros;
    macros.add(text);
    const auto tokens = tokenize(text);
    std::vector<std::string> found;
    for (const Tokens each : find_explicit_instantiations(tokens, macros))
      found.emplace_back(each.front().text.begin(), each.back().text.end());
    REQUIRE(found == expected);
  }
}

#include <doctest/doctest.h>

#include "runtime/base/text.hpp"
#include "runtime/rewrite/kernel_bodies.hpp"
#include "runtime/rewrite/rewrite.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("the bodies of kernels are found among those of other functions, and no others are") {
  const std::string macros =
      "#define KERNEL __global__ void\n#define NAMED(name) KERNEL name\n"
      "#define BOUNDS __launch_bounds__(32)\n#define HELPER __device__ void\n"
      "#define DECLARED(name) KERNEL name();\n";
  const std::vector<std::string> kernels{"__global__ void k",
                                         "void __global__ BOUNDS k",
                                         "template <class T> KERNEL k",
                                         "static NAMED(k)",
                                         "__global__ void\n#if A\nBOUNDS\n#endif\nk",
                                         "extern \"C\" __global__ void __cluster_dims__(2) k"};
  const std::vector<std::string> others{"void f", "HELPER f", "DECLARED(k) void f",
                                        "KERNEL k(int); int f", "/* __global__ */ void f"};
  const std::vector<std::string> parameters{"()", "(int a, T<(1 > 2)> b)", "(S s = {1, 2})",
                                            "(void (*f)(int)) noexcept"};
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Dice dice(seed);
    std::string text = macros;
    std::size_t expected = 0;
    for (std::size_t count = dice.below(6); count > 0; --count) {
      const bool is_kernel = dice.below(2) == 0;
      expected += static_cast<std::size_t>(is_kernel);
      text += concat(dice.pick(is_kernel ? kernels : others), dice.pick(parameters), " { ",
                     is_kernel ? "kernel;" : "other;",
                     dice.jumble({"{ }", "\n", "f(1);", "\"}\";", "// }\n"}, 4), "}\n");
    }
    CAPTURE(text);
    const SourceTree tree(text, {});
    const MacroIndex index(tree);
    const auto tokens = tokenize(text);
    const auto bodies = KernelBodies(index, false).find(tokens);
    REQUIRE(bodies.size() == expected);
    for (const auto& body : bodies) REQUIRE(tokens[body.open + 1].text == "kernel");
  }
}

TEST_CASE("no jumble of kernels, templates and directives moves a line") {
  const auto pieces = split(
      "__global__ |K |K(|void |k|(|)|() {|{|}|;|=|,|template <|template |extern "
      "|>|<|\n|\\\n|\n#define K |"
      "\n#define K(x) |\n#if 1\n|\n#else\n|\n#endif\n",
      '|');
  int skipped = 0;
  for (unsigned seed = 0; seed < 4000; ++seed) {
    cubinet::Source source{Path()};
    source.text = Dice(seed).jumble({pieces.begin(), pieces.end()}, 24) + "\n";
    CAPTURE(source.text);
    const std::string text =
        render_headers(SourceTree(source, {}), {.skip_kernel_bodies = true}).at("@0");
    REQUIRE(split(text, '\n').size() == split(source.text, '\n').size() + 3);
    skipped += static_cast<int>(contains(text, "__CUBINET_NO_BODY"));
  }
  CHECK(skipped > 40);
}

#include <doctest/doctest.h>

#include "runtime/base/text.hpp"
#include "runtime/compile/annotations.hpp"
#include "runtime/rewrite/rewrite.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("no jumble of attributes and pragmas moves a line, or upsets the reader of the log") {
  const std::vector<std::string> pieces{"__attribute__((",
                                        "))",
                                        "(",
                                        ")",
                                        "[[gnu::",
                                        "]]",
                                        "packed",
                                        "constructor",
                                        "cleanup(f)",
                                        "vector_size(8)",
                                        "weak",
                                        "struct ",
                                        "enum ",
                                        "typedef ",
                                        "using ",
                                        "int ",
                                        "A ",
                                        "A",
                                        "{",
                                        "}",
                                        ";",
                                        ",",
                                        "=",
                                        ":",
                                        "<",
                                        ">",
                                        "\n",
                                        "\\\n",
                                        "\n#define A ",
                                        "\n#define A(x) ",
                                        "\n#undef A\n",
                                        "\n#pragma push_macro(\"A\")\n",
                                        "\n#pragma pop_macro(",
                                        "_Pragma(",
                                        "\"pop_macro(\\\"A\\\")\"",
                                        "long ",
                                        "double ",
                                        "asm(",
                                        "\"nop\"",
                                        "__COUNTER__ ",
                                        "L\"\xe4\xb8",
                                        "\"\\u00",
                                        "e9\\e",
                                        "\""};
  for (unsigned seed = 0; seed < 4000; ++seed) {
    Dice dice(seed);
    cubinet::Source source{Path()};
    source.text = dice.jumble(pieces, 24) + "\n";
    CAPTURE(source.text);
    const SourceTree tree(source, {});
    const std::string text = render_headers(tree, {}).at("@0");
    const auto lines = split(source.text, '\n');
    REQUIRE(split(text, '\n').size() == lines.size() + 3);

    const std::size_t line = dice.below(lines.size());
    const std::vector<std::string> warnings{"161-D: pragma", "1866-D: attribute",
                                            "1097-D: unknown \"weak\""};
    const std::string log =
        concat("<source>(", line + 1, "): warning #", dice.pick(warnings), "\n  ", lines[line],
               "\n  ", std::string(dice.below(lines[line].size() + 1), ' '), "^\n");
    REQUIRE(std::ranges::count(review_annotations(log, tree, {}).refusals, '\n') <= 2);
  }
}

TEST_CASE("no jumble of handlers, classes and destructors moves a line") {
  int rewritten = 0;
  for (unsigned seed = 0; seed < 4000; ++seed) {
    cubinet::Source source{Path()};
    source.text = Dice(seed).jumble({"try {",
                                     "} catch (...) {",
                                     "} catch (const A& a) {",
                                     "catch (",
                                     "throw ",
                                     "throw;",
                                     "A(",
                                     "struct A : ",
                                     "public B<int, 2>",
                                     "~A() {",
                                     "std::exception ",
                                     "{",
                                     "}",
                                     "}",
                                     "(",
                                     ")",
                                     ";",
                                     ",",
                                     "\n",
                                     "\\\n",
                                     "// c\n",
                                     "\n#define M ",
                                     "\n#if 1\n",
                                     "try { R\"(\n)\"",
                                     "--v.end()"},
                                    16) +
                  "\n";
    CAPTURE(source.text);
    const SourceTree tree(source, {});
    const std::string text = render_headers(tree, {}).at("@0");
    std::size_t next = 0;
    for (const auto line : split(text, '\n'))
      next = line.starts_with("#line ") ? std::stoul(std::string(line.substr(6))) : next + 1;
    REQUIRE(next == split(source.text, '\n').size() + 3);
    rewritten += contains(text, "__CUBINET_THROW") ? 1 : 0;
  }
  CHECK(rewritten > 50);
}

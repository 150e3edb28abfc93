#include <doctest/doctest.h>

#include "runtime/base/text.hpp"
#include "runtime/rewrite/rewrite.hpp"
#include "runtime/source/kernel_declarations.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;
using Strings = std::vector<std::string>;

TEST_CASE("tokens come back as they were written, on their lines, whatever separates them") {
  const Strings words{"name", "0x1p-3", "1'000", "'\\''", R"("a\"//b")", "R\"x(\")\n#x)x\"",
                      "::",   "->",     "{",     "/"};
  const Strings gaps{" ", "\n", " /* \" \n */ ", " // ' \\\n still a comment\n", " \\\n"};
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    std::string source;
    std::vector<std::pair<std::string, std::ptrdiff_t>> expected;
    for (int i = 0; i < 20; ++i) {
      expected.emplace_back(dice.pick(words), 1 + std::count(source.begin(), source.end(), '\n'));
      source += expected.back().first;
      source += dice.pick(gaps);
    }
    decltype(expected) found;
    for (const Token& token : tokenize(source)) found.emplace_back(token.text, token.line);
    CAPTURE(source);
    REQUIRE(found == expected);
  }
}

TEST_CASE("the quick scan finds the same directives as the whole one") {
  const auto in_directives = [](const std::vector<Token>& tokens) {
    std::vector<std::tuple<const void*, std::size_t, Token::Kind, int, int>> found;
    for (const auto& [text, kind, line, directive] : tokens) {
      if (directive != 0) found.emplace_back(text.data(), text.size(), kind, line, directive);
    }
    return found;
  };
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < 20000; ++seed) {
    const std::string source = Dice(seed).jumble(
        {"\n", "\n#", "#include ", "<a>", "\"", "'",  "R\"(", ")\"", "x",    "1",
         "e+", ".",   " ",         "/",   "/*", "*/", "//",   "\\",  "\\\n", "u8"},
        24);
    CAPTURE(source);
    const auto quick = tokenize_directives(source);
    REQUIRE(in_directives(quick) == in_directives(tokenize(source)));
    REQUIRE(in_directives(quick).size() == quick.size());
    compared += quick.size();
  }
  CHECK(compared > 10000);
}

TEST_CASE("no text makes a rewrite fail or move a line") {
  const Strings pieces{"#include ",
                       "#define ",
                       "\"",
                       "'",
                       "<a>",
                       "R\"(",
                       "\n",
                       "\\\n",
                       "/*",
                       "*/",
                       "//",
                       "(",
                       ")",
                       "{",
                       "}",
                       ";",
                       ",",
                       " throw ",
                       " try ",
                       " catch ",
                       " __global__ void k",
                       " namespace ",
                       "__has_include(",
                       "x"};
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const std::string source = Dice(seed).jumble(pieces, 30) + "\n";
    CAPTURE(source);
    const std::string text =
        render_headers(SourceTree(source, {}), {.skip_kernel_bodies = true}).at("@0");
    REQUIRE(std::count(text.begin(), text.end(), '\n') ==
            std::count(source.begin(), source.end(), '\n') + 3);
  }
}

TEST_CASE("only real includes are found") {
  const SourceTree tree(
      "#include <a//b>\n// #include <no>\nauto s = \"#include <no>\";\n"
      " /**/ # include \\\n \"c\\d\"\nx #include <no>\n#if __has_include(<e>)\n",
      {});
  Strings names;
  for (const auto& include : tree.files()[0].includes) names.push_back(include.name);
  CHECK(names == Strings{"a//b", "c\\d", "e"});
}

TEST_CASE("a declaration gives its namespaces and its parameters' names") {
  const auto tokens = tokenize(
      "namespace a { struct S {}; namespace { template <class T> __global__ void "
      "__launch_bounds__(1, 2) k(const T* __restrict__ const x, Pair<int, T> p, "
      "unsigned int, a::S, int n = f(1, 2), float rows[][2]) {} } }");
  const auto found = find_kernel_declarations(tokens);
  REQUIRE(found.size() == 1);
  CHECK(found[0].name == "a::k");
  CHECK(found[0].is_template);
  CHECK(found[0].parameter_names == Strings{"x", "p", "", "", "n", "rows"});
}

TEST_CASE("a host function is never taken for the body of a kernel") {
  for (const char* source :
       {"__global__ void BODY(x)\nvoid host() {}", "#define K __global__ void\nhost() {}"}) {
    CHECK(find_kernel_declarations(tokenize(source)).empty());
  }
}

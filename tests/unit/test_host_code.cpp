#include <doctest/doctest.h>

#include <algorithm>

#include "runtime/base/text.hpp"
#include "runtime/rewrite/host_code.hpp"
#include "runtime/source/statements.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

namespace {

SourceTree tree_of_text(std::string text) {
  cubinet::Source source{Path()};
  source.text = std::move(text);
  return {source, {}};
}

/// What stays after an error on that line.
std::string without_line(const std::string& text, int line) {
  const SourceTree tree = tree_of_text(text);
  const LeftOut gone = leave_out_host_code(tree, "", {{0, line}});
  return spell(tokenize(gone.texts.empty() ? text : gone.texts.at(0)));
}

}  // namespace

TEST_CASE(
    "a host function that a kernel may call keeps only its declaration, whatever surrounds it") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    const std::string before =
        dice.pick({"", "int a[] = {1, 2};", "namespace n {", "struct A { int x{1}; };",
                   "extern \"C\" {", "template <int = 1> void g() {}"});
    const std::string head =
        dice.pick({"void f(int = {})", "template <class T = int> T f()",
                   "auto A::f() const -> B<2>", "bool operator==(A, A)", "struct A f()", "A::A()"});
    const std::string start = head == "A::A()" ? dice.pick({": x(1), y{2}", ": y{2}, x(1)"}) : "";
    const std::string text =
        concat(before, '\n', head, ' ', start, " {\nif (x) { bad; }\n} __device__ A after(f);");
    CAPTURE(text);
    CHECK(without_line(text, 3) ==
          spell(tokenize(concat(before, '\n', head, " ; __device__ A after(f);"))));
  }
}

TEST_CASE("any other loses only the statements on that line") {
  const auto without = [](const char* statement) {
    return without_line(
        concat("void f() {\nk<<<1, 1>>>(); switch (a) { case 1:\n", statement, "\n} g(); }"), 3);
  };
  const auto with = [](const char* statement) {
    return concat("void f() { k<<<1, 1>>>(); switch (a) { case 1: ", statement, " } g(); }");
  };
  CHECK(without("Bad x{1, 2};") == with(";"));
  CHECK(without("run([&] { bad; });") == with(";"));
  CHECK(without("if (bad.is()) a(); else { b(); }") == with("if (0 ) ; else { ; }"));
  CHECK(without("for (auto x : bad) {}") == with("for (; ; ) {}"));
}

TEST_CASE("a declaration goes whole, unless device code could silently take another") {
  const std::string kernel = "\n#define USE x\n__global__ void k() { USE; }";
  const std::string rest = spell(tokenize(kernel));
  for (const std::string declared : {"Bad x(1);", "Bad x = f();", "typedef Bad (*x)();",
                                     "using x = Bad;", "template <> struct y<int> { Bad z; };"})
    CHECK(without_line(declared + kernel, 1) == rest);
  const std::string special = "template <> struct x<int> { Bad y; };";
  CHECK(without_line(special + kernel, 1) == concat(special, ' ', rest));
}

TEST_CASE("device code is never left out") {
  for (const char* text :
       {"__device__ int f() { bad; }", "#define BOTH __device__\nBOTH int f() { bad; }",
        "struct A { __device__ A() { bad; } };", "__constant__ Bad x;"}) {
    CHECK(without_line(text, 1) == spell(tokenize(text)));
    CHECK(without_line(text, 2) == spell(tokenize(text)));
  }
}

TEST_CASE("leaving host code out moves nothing, even in nonsense") {
  int changed = 0;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const SourceTree tree = tree_of_text(
        Dice(seed).jumble({"template <", "struct A", " f", "(", ")", "{", "}", ";", "=", ":", "\n",
                           "<", ">", "*", "[", "namespace ", "\n#if A\n", " __device__ "},
                          14));
    for (const auto& [file, text] : leave_out_all_host_code(tree, "").texts) {
      const auto is_kept = [](char now, char before) { return now == before || before != '\n'; };
      REQUIRE(std::ranges::equal(text, tree.files()[file].text, is_kept));
      ++changed;
    }
  }
  CHECK(changed > 100);
}

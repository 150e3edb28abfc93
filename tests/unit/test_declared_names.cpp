#include <doctest/doctest.h>

#include "runtime/base/text.hpp"
#include "runtime/diagnosis/declared_names.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("a generated header's names are found in their scopes, and its other words are not") {
  const std::vector<std::string> members{
      "int @;",
      "static constexpr Pair<int, hidden> @ = hidden;",
      "MY_API void @(int hidden, float other = hidden(1, 2)) const noexcept;",
      "template <class hidden = int> auto @(hidden&&...) -> int { int hidden; return {}; }",
      "using @ = Box<hidden>;",
      "using elsewhere::@;",
      "typedef int (*@)(int hidden);",
      "enum { first = hidden, @ };",
      "struct alignas(8) @ final : hidden { int hidden; };",
      "enum class @ : char { hidden };",
      "float @[hidden];",
  };
  const std::vector<std::pair<std::string, std::string>> scopes{
      {"namespace outer::@ {", "}"},
      {"namespace @ { inline namespace v1 { extern \"C\" {", "}}}"},
      {"template <class hidden> class MY_API @ : public Base<hidden> { public:", "};"},
      {"MY_NAMESPACE_BEGIN(@)", "MY_NAMESPACE_END(x)"},
  };
  for (unsigned seed = 0; seed < 100; ++seed) {
    Dice dice(seed);
    std::string text;
    for (int scope = 0; scope < 3; ++scope) {
      const auto [open, close] = dice.pick(scopes);
      text += replace_all(open, "@", concat("scope", scope)) + '\n';
      for (int member = 0; member < 4; ++member)
        text += replace_all(dice.pick(members), "@", concat("name", scope, member)) + '\n';
      text += close + '\n';
    }
    CAPTURE(text);
    DeclaredNames names;
    names.read(tokenize(text));
    for (int scope = 0; scope < 3; ++scope) {
      CHECK(!names.has(concat("scope", scope), "hidden"));
      for (int home = 0; home < 3; ++home) {
        for (int member = 0; member < 4; ++member)
          CHECK(names.has(concat("scope", scope), concat("name", home, member)) == (home == scope));
      }
    }
  }
}

TEST_CASE("names come through bases, aliases and used namespaces, with their overloads") {
  DeclaredNames names;
  names.read(tokenize(R"(
    namespace low { struct Base { void f(Map<int, int> a, int b = 1); void f(void); }; }
    namespace high { using namespace low; struct Child : low::Base {}; using Other = Child; })"));
  CHECK(names.has("high", "Base"));
  CHECK(!names.has("low", "Child"));
  const auto overloads = names.overloads("Other", "f");
  REQUIRE(overloads.size() == 2);
  CHECK((overloads[0].least == 1 && overloads[0].most == 2 && overloads[1].most == 0));
}

TEST_CASE("any jumble of tokens is read, and declares only its own words") {
  const std::vector<std::string> pieces{"namespace ",
                                        "struct ",
                                        "enum ",
                                        "using ",
                                        "operator",
                                        "typedef ",
                                        "extern ",
                                        "a ",
                                        "B_C ",
                                        "::",
                                        ":",
                                        "=",
                                        ";",
                                        ",",
                                        "(",
                                        ")",
                                        "{",
                                        "}",
                                        "<",
                                        ">",
                                        "[",
                                        "\n#define ",
                                        "X_NAMESPACE_BEGIN ",
                                        "X_NAMESPACE_END "};
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const std::string text = Dice(seed).jumble(pieces, 14);
    DeclaredNames names;
    names.read(tokenize(text));
    for (const auto& [scope, declared] : names.scopes()) {
      for (const auto& [name, overloads] : declared.names)
        CHECK((contains(text, name) || name.starts_with("operator")));
    }
  }
}

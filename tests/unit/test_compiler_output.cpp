#include <doctest/doctest.h>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/nvrtc/compiler_log.hpp"
#include "runtime/ptx/outline.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("warnings are picked out of any mix of other lines") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const auto noise = [&] {
      return dice.jumble({"a.cu(1): error: no\n  x(1): warning #2-D: no\n", "ptxas info : 0\n"}, 3);
    };
    const std::string file = dice.pick({"k.cu", "a (copy)/b c.h"});
    const auto warnings =
        read_warnings(concat(noise(), file, '(', seed, "): warning #177-D: x: unused\n", noise()));
    REQUIRE(warnings.size() == 1);
    const auto& [place, number, message] = warnings[0];
    REQUIRE(concat(place.file, place.line, ' ', number, message) ==
            concat(file, seed, " 177x: unused"));
  }
}

TEST_CASE("errors are picked out of any mix of warnings") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const auto noise = [&] {
      return dice.jumble({"a.cu(1): warning #1-D: error: no\n  x(1): error: no\n  ^\n\n",
                          "ptxas info    : 0 bytes\n", "\n"},
                         3);
    };
    const std::string file = dice.pick({"k.cu", "a (copy)/b c.h"});
    const std::size_t line = dice.below(9999) + 1;
    const std::size_t column = dice.below(40) + 1;
    const auto errors = read_errors(concat(
        noise(), file, '(', line, "): error: bad: very\n  text\n", std::string(column + 1, ' '),
        "^\n          detected during instantiation of \"f\" at line 7 of u.cu\n\n", noise()));
    REQUIRE(errors.size() == 1);
    const LoggedError& error = errors[0];
    REQUIRE(concat(error.place.file, error.place.line, ' ', error.column, error.message) ==
            concat(file, line, ' ', column, "bad: very"));
    REQUIRE(error.required_by.at(0).file == "u.cu");
  }
}

TEST_CASE("an outline gives back the parameters that were written") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    std::vector<std::string> parameters;
    std::vector<std::size_t> sizes;
    for (std::size_t i = dice.below(6); i > 0; --i) {
      const std::size_t length = dice.below(99) + 1;
      const auto [text, size] = dice.pick<std::pair<std::string, std::size_t>>(
          {{".u8 p", 1},
           {".f32 p", 4},
           {".u64 .ptr .global .align 1 p", 8},
           {concat(".align 4 .b8 p[", length, ']'), length}});
      parameters.push_back(".param " + text);
      sizes.push_back(size);
    }
    const std::string text =
        concat(".version 9.0\n.const .align 4 .b8 v[2] = {1, 2};\n.visible .entry k(",
               join(parameters, ", // }\n"),
               ")\n.maxntid 8, 4, 1\n{ { ret; } /* } */ }\n.file 1 \"a b.cu\"\n");
    const ptx::Outline outline = ptx::read_outline(text);
    std::vector<std::size_t> found;
    for (const auto& parameter : outline.functions.at(0).parameters)
      found.push_back(parameter.size);
    REQUIRE(found == sizes);
    REQUIRE(outline.functions[0].max_threads == 32);
    REQUIRE(outline.variables.at(0).storage.size == 2);
    const std::size_t cut =
        text.find(".entry") + 6 + dice.below(text.rfind('}') - text.find(".entry") - 6);
    REQUIRE_THROWS_AS(ptx::read_outline(text.substr(0, cut)), ptx::Unreadable);
  }
}

TEST_CASE("a body of any length ends at its own brace") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    const std::string filler(dice.pick<std::size_t>({0, 500, 1020}) + dice.below(8), ' ');
    const std::string body =
        dice.jumble({filler, "ret;", "{" + filler + "}", "// }" + filler + "{\n",
                     "/*" + filler + "}*/", "\"" + filler + "}\"", "a / b", "{ {} }"},
                    9);
    const std::string text = "{" + body + "} after }";
    ptx::Reader reader(text);
    REQUIRE(reader.braces() == body);
    REQUIRE(reader.next() == "after");
    const std::string unclosed = "{" + body;
    REQUIRE_THROWS_AS(ptx::Reader(unclosed).braces(), ptx::Unreadable);
  }
}

TEST_CASE("a symbol reads as people write it") {
  const SymbolName symbol =
      read_symbol("_ZN1a12_GLOBAL__N_11kIfLi2EEEvPKT_PFviiE").value_or(SymbolName{});
  CHECK(symbol.name == "a::k<float, 2>");
  CHECK(symbol.parameter_types == std::vector<std::string>{"const float*", "void (*)(int, int)"});
}

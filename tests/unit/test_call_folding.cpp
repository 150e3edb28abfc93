#include <doctest/doctest.h>

#include "runtime/compile/call_folding.hpp"
#include "tests/unit/ptx_programs.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;
using namespace cubinet::detail::glue;

TEST_CASE("a call takes its scalars where they are, in either of NVRTC's spellings") {
  using Lines = std::vector<std::string>;
  CHECK(fold_call(Lines{".reg .b32 temp_param_reg;", ".param .b64 p0;",
                        "st.param.b64 [p0+0], %rd1;", ".loc 1 2", ".param .b32 p1;",
                        "st.param.b32 [p1+0], -3;", "call.uni", "f,", "(", "p0,", "p1", ");"}) ==
        ".loc 1 2\ncall.uni f,(%rd1,-3);");
  CHECK(fold_call(Lines{".param .b32 p0;", ".param .b32 got;", "st.param.f32 [p0], 0f3F800000;",
                        "call (got), caller, (p0);", "ld.param.b32 %r1, [got];"}) ==
        "{\n.param .b32 got;\ncall (got),caller,(0f3F800000);\nld.param.b32 %r1, [got];\n}");
}

TEST_CASE("a folded call gives what the whole sequence gives") {
  const std::string callee = R"(
    .func (.param .b64 out) mix(.param .b64 x, .param .b32 y) {
      .reg .b64 a, b; ld.param.u64 a, [x]; ld.param.u32 b, [y];
      mad.lo.u64 a, a, 1000003, b; st.param.b64 [out], a; ret; })";
  const std::vector<std::string> between_them{
      "st.param.b64 [x+0], %t0;", "st.param.b64 [x], -7;",   "st.param.b32 [x+4], %t1;",
      "st.param.b32 [y], %t1;",   "st.param.b32 [y], 0x10;", "st.param.b8 [y+0], %t0;",
      "add.u64 %t0, %t0, 1;",     "add.u64 %t1, %t1, 1;",    ".loc 1 9"};
  int shortened = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    std::vector<std::string> lines{".param .b64 x;", ".param .b32 y;", ".param .b64 got;"};
    lines.push_back(dice.pick({"st.param.b64 [x], %t0;", "st.param.b64 [x], 99;"}));
    lines.push_back(dice.pick({"st.param.b32 [y], %t1;", "st.param.b32 [y], -1;"}));
    for (std::size_t i = dice.below(4); i > 0; --i)
      lines.insert(lines.begin() + dice.pick<int>({3, 4, 5}), dice.pick(between_them));
    lines.insert(lines.end(), {"call.uni (got),", "mix, (x, y);", "ld.param.b64 r, [got];"});
    if (dice.below(4) == 0) lines.emplace_back("ld.param.u32 %t2, [y]; add.u64 r, r, %t2;");
    const auto result_of = [&](const std::string& call) {
      return run(link(callee + function_of("mov.u64 %t0, a; mov.u64 %t1, b;\n" + call)),
                 0x123456789, 0xabcdef012345);
    };
    const std::string folded = fold_call(lines);
    CAPTURE(folded);
    REQUIRE(result_of(folded) == result_of(concat('{', join(lines, "\n"), '}')));
    shortened += contains(folded, "(x,y)") ? 0 : 1;
  }
  CHECK(shortened > 300);
}

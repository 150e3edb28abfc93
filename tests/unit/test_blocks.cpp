#include <doctest/doctest.h>

#include <cubinet/errors.hpp>

#include "tests/unit/ptx_programs.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;
using namespace cubinet::detail::glue;

namespace {

using Decoding = Program::Decoding;

std::string large_function_of(const std::string& body) {
  return ".global .u64 total = 5;\n" +
         function_of(std::string(Program::large_function, ' ') + '\n' + body);
}

/// `b` counts the jumps down, so that it ends. `a` is the depth of recursion.
std::string random_blocks(Dice& dice) {
  const std::size_t count = dice.below(12) + 1;
  std::string body;
  for (std::size_t i = 0; i < count; ++i) {
    const auto label = [&] { return concat("$L", dice.below(count)); };
    const std::string number =
        concat(static_cast<int>(dice.below(dice.pick<int>({24, 99999}))) - 3);
    body += concat("$L", i, ":\nsetp.eq.u64 p, b, 0; @p bra done;\nsub.u64 b, b, 1;\n");
    body += dice.jumble(
        {concat("mad.lo.u64 r, r, 1000003, ", number, ";\n"),
         "ld.u64 %t0, [total]; add.u64 r, r, %t0; st.u64 [total], r;\n",
         concat("add.cc.u64 r, r, -", dice.below(99), ";\n"),
         "{ .reg .b64 own;\nbra over; over: shr.u64 own, r, 7; xor.b64 r, r, own; }\n",
         concat("and.b64 %t0, r, 4; setp.eq.u64 q, %t0, 0; @", dice.pick({"", "!"}), "q bra ",
                label(), ";\n"),
         concat("{ and.b64 %t0, r, 1; t: .branchtargets ", label(), ", ", label(),
                "; brx.idx %t0, t; }\n"),
         concat("setp.ne.u64 q, a, 0; sub.u64 %t0, a, 1; { .param .b64 got;\n"
                "@q call (got), cubinet_entry_0, (%t0, 3); @q ld.param.b64 %t1, [got]; }\n"
                "@q mad.lo.u64 r, r, ",
                number, ", %t1;\n"),
         concat("bra.uni ", label(), ";\n")},
        5);
    body +=
        dice.pick({"", "add.cc.u64 r, r, r;\n" + concat("carried", i, ":\naddc.u64 r, r, 77;\n")});
  }
  return body + "done:\n";
}

}  // namespace

TEST_CASE("a function in blocks gives what it gives whole, even while it calls itself") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const std::string body = random_blocks(dice);
    CAPTURE(body);
    const Program whole = link(large_function_of(body));
    REQUIRE(whole.quickest_decoding() == Decoding::in_blocks);
    const Program in_blocks = link(large_function_of(body), Decoding::in_blocks);
    for (const U64 jumps : {2, 30, 30}) REQUIRE(run(in_blocks, 2, jumps) == run(whole, 2, jumps));
  }
}

TEST_CASE("a block is decoded only if it is reached, and one that fails spoils no other") {
  const Program program =
      link(large_function_of(
               "setp.eq.u64 p, a, 0; @p bra good;\nbad:\nmov.u64 r, 1; { frobnicate.u32 r; }\n"
               "good:\nadd.u64 r, r, 1000;"),
           Decoding::in_blocks);
  for (int i = 0; i < 2; ++i) {
    CHECK_THROWS_AS(run(program, 1), cubinet::UnsupportedError);
    CHECK(run(program, 0) == 1000);
  }
}

TEST_CASE("a function whose blocks do not stand alone is decoded whole") {
  for (const std::string body : {
           "{ bra inside;\ninside:\nmov.u64 r, 7; }",
           "one:\n.reg .b64 late; mov.u64 late, 7;\ntwo:\nmov.u64 r, late;",
           "one:\n{ .param .b8 large[9999]; mov.u64 r, 7; }",
           "one:\n{ .param .align 64 .b8 aligned[8]; mov.u64 r, 7; }",
           "bra hidden;\none:\nret; hidden: mov.u64 r, 7;",
           "t: .branchtargets two;\none:\nbrx.idx a, t;\ntwo:\nmov.u64 r, 7;",
       }) {
    CAPTURE(body);
    CHECK(link(large_function_of(body)).quickest_decoding() == Decoding::on_demand);
    CHECK(run(link(large_function_of(body), Decoding::on_demand), 0) == 7);
  }
}

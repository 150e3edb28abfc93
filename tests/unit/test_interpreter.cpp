#include <doctest/doctest.h>

#include <array>
#include <bit>
#include <cubinet/errors.hpp>
#include <thread>

#include "runtime/host/format.hpp"
#include "runtime/host/heap.hpp"
#include "tests/unit/ptx_programs.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;
using namespace cubinet::detail::vm;
using namespace cubinet::detail::host;

namespace {

U64 bits(float value) { return std::bit_cast<std::uint32_t>(value); }

}  // namespace

// The differential tests cover what NVRTC usually emits. These values follow the PTX manual.
TEST_CASE("rarer instructions follow the manual") {
  struct Case {
    const char* body;
    U64 a;
    U64 b;
    U64 result;
  };
  const std::vector<Case> cases{
      {"shl.b32 r, a, b;", 1, 32, 0},
      {"shr.s32 r, a, b;", 0x80000000, 99, ~U64{0}},
      {"bfe.s32 r, a, 4, 4;", 0x80, 0, ~U64{7}},
      {"bfe.u64 r, a, 60, 8;", U64{0xf} << 60U, 0, 0xf},
      {"bfi.b32 r, a, b, 28, 8;", 0xff, 1, 0xf0000001},
      {"prmt.b32 r, a, b, 0x9740;", 0x8011, 0x22000033, 0xff223311},
      {"brev.b32 r, a;", 3, 0, 0xc0000000},
      {"dp4a.u32.s32 r, a, b, 100;", 0x010203ff, 0x01010102, 100 + 510 + 6},
      {"dp4a.s32.s32 r, a, b, 100;", 0x010203ff, 0x01010102, 100 - 2 + 6},
      {"dp2a.hi.s32.u32 r, a, b, 900;", 0x0100ffff, 0x02ff0000, 900 - 255 + 512},
      {"mul24.lo.u32 r, a, b;", 0xff000003, 0x01000005, 15},
      {"mul24.hi.s32 r, a, b; cvt.u64.u32 r, r;", 0xffffff, 0x020000, 0xfffffffe},
      {"mad24.hi.sat.s32 r, a, b, 0x7ffffff0;", 0x7fffff, 0x7fffff, 0x7fffffff},
      {"sub.sat.s32 r, a, b; cvt.u64.u32 r, r;", 0x80000001, 5, 0x80000000},
      {"lop3.b32 r, a, b, 0xaa, 0x96;", 0xf0, 0xcc, 0x96},
      {"slct.b32.s32 r, 1, 2, a;", 0xffffffff, 0, 2},
      {"fns.b32 r, a, 3, b;", 0xaaaaaaaa, 2, 5},
      {"fns.b32 r, a, 2, b;", 0xaaaaaaaa, 0xffffffff, 1},
      {"fns.b32 r, a, 2, b;", 0xaaaaaaaa, 0, 0xffffffff},
      {"prmt.b32.b4e r, a, b, 1;", 0x33221100, 0x77665544, 0x66770011},
      {"max.s16x2.relu r, a, b;", 0xfffe0003, 0xffff0002, 3},
      {"min.xorsign.abs.f32 r, a, b; cvt.u64.u32 r, r;", bits(-3), bits(2), bits(-2)},
      {"max.f32 r, a, b, 0f40400000; cvt.u64.u32 r, r;", bits(1), bits(2), bits(3)},
      {"testp.subnormal.f32 p, a; selp.b32 r, 1, 2, p;", 5, 0, 1},
      {"cvt.pack.sat.u8.s32.b32 r, a, b, 0x1234;", 300, 0xffffffff, 0x1234ff00},
      {"membar.gl; nanosleep.u32 a; mov.u64 r, b;", 1, 2, 2},
      {"bfind.s32 r, a;", 0xfffffff0, 0, 3},
      {"popc.b64 r, a;", ~U64{0}, 0, 64},
      {"mul.hi.s64 r, a, b;", ~U64{0}, 5, ~U64{0}},
      {"mul.hi.u64 r, a, b;", ~U64{0}, ~U64{0}, ~U64{1}},
      {"div.s32 r, a, b; cvt.u64.u32 r, r;", 0x80000000, 0xffffffff, 0x80000000},
      {"cvt.rzi.sat.s32.f32 r, a;", bits(1e20F), 0, 0x7fffffff},
      {"cvt.rni.u32.f32 r, a;", bits(2.5F), 0, 2},
      {"cvt.rmi.f32.f32 r, a;", bits(-1.5F), 0, bits(-2)},
      {"cvt.rz.f32.u32 r, a;", 0x1ffffff, 0, bits(33554430.0F)},
      {"cvt.sat.u8.s32 r, a;", 300, 0, 255},
      {"add.rp.f32 r, a, b;", bits(1), bits(1e-20F), bits(1) + 1},
      {"mul.ftz.f32 r, a, b;", 1, bits(1e30F), 0},
      {"add.sat.f32 r, a, b;", bits(0.75F), bits(0.5F), bits(1)},
      {"cvt.rn.f16x2.f32 r, a, b;", bits(1), bits(-2), 0x3c00c000},
      {"fma.rn.bf16x2 r, a, b, a;", 0x3f804000, 0x40004000, 0x404040c0},
      {"setp.gtu.f32 p|q, a, b; selp.b32 r, 1, 2, q;", bits(1), 0x7fc00000, 2},
      {"mov.pred q, -1; setp.lt.and.s32 p, a, b, !q; not.pred p, p; @p mov.u64 r, 5;", 1, 2, 5},
      {"set.lt.f32.s32 r, a, b;", 1, 2, bits(1)},
      {"mov.b64 {%t0, %t1}, a; mov.b64 r, {%t1, %t0};", 0x100000002, 0, 0x200000001},
      {"t: .branchtargets one, two; brx.idx a, t; one: add.u64 r, r, 1; two: add.u64 r, r, 2;", 1,
       0, 2},
      {"{ bra l; l: add.u64 r, r, 1; } { bra l; add.u64 r, r, 8; l: }", 0, 0, 1},
  };
  for (const Case& each : cases) {
    CAPTURE(std::string(each.body));
    CHECK(run(link(function_of(each.body)), each.a, each.b) == each.result);
  }
}

TEST_CASE("an unknown instruction is named when linking, with the user's line") {
  CHECK_THROWS_WITH_AS(link(function_of("frobnicate.u32 r, a;")),
                       "user.cpp:7: error: cubinet cannot run the instruction frobnicate.u32\n"
                       "This is a gap in cubinet, not a mistake in the source.",
                       cubinet::UnsupportedError);
}

TEST_CASE("threads run one program side by side") {
  const Program program = link(fibonacci());
  std::array<U64, 4> results{};
  {
    std::vector<std::jthread> threads;
    for (U64 i = 0; i < results.size(); ++i)
      threads.emplace_back([&, i] { results[i] = run(program, 20 + i); });
  }
  CHECK(results == std::array<U64, 4>{6765, 10946, 17711, 28657});
}

TEST_CASE("a fault names each function and line that led to it") {
  const Program program = link(R"(
    .file 1 "user.cpp"
    .file 2 "user.h"
    .func _Z5outerPi(.param .b64 x) {
      .reg .b64 a;
      .loc 1 4 1
      ld.param.u64 a, [x];
      .loc 1 5 3
      .loc 9 70 1, function_name $L__ours, inlined_at 1 5 3
      .loc 2 2 9, function_name $L__inner, inlined_at 9 70 1
      st.u32 [a+8], 1;
      ret; }
    .func cubinet_entry_0(.param .b64 x, .param .b64 y) {
      .loc 1 9 1
      call _Z5outerPi, (x);
      ret; }
    .section .debug_str { $L__ours: .b8 111,0 $L__inner: .b8 95,90,50,105,110,118,0 })");
  CHECK_THROWS_WITH_AS(run(program, 0),
                       "an extension's host code used a null pointer\n"
                       "Host code, innermost call first:\n"
                       "  user.h:2 in in\n"
                       "  user.cpp:5 in outer\n"
                       "  user.cpp:9 in cubinet_entry_0",
                       Raised);
  std::array<int, 3> numbers{};
  run(program, reinterpret_cast<std::uintptr_t>(numbers.data()));
  CHECK(numbers == std::array{0, 0, 1});
}

TEST_CASE("what poll throws stops a loop, and a recursion") {
  struct Impatient : Machine {
    using Machine::Machine;
    void poll() override { throw std::logic_error("enough"); }
  };
  for (const std::string& ptx : {function_of("again: bra again;"), fibonacci()}) {
    const Program program = link(ptx);
    CHECK_THROWS_WITH(Impatient(program).call(*program.entries[0], std::array<U64, 2>{90, 0}),
                      "enough");
  }
  CHECK(run(link(fibonacci()), 10) == 55);
}

TEST_CASE("format agrees with snprintf") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    const auto directive = [&](const std::vector<std::string>& conversions) {
      return concat("a%", dice.jumble({"-", "+", "0", " "}, 2), dice.pick({"", "7", "12.3", ".0"}),
                    dice.pick(conversions));
    };
    const std::string pattern = directive({"d", "x", "hd", "u"}) + directive({"f", "g", "le"}) +
                                "%%" + directive({"lld", "zu", "llX"});
    const struct {
      int small;
      double real;
      long long large;
    } values{static_cast<int>(dice.below(99999)) - 500, static_cast<double>(dice.below(99999)) / 7,
             -static_cast<long long>(dice.below(1U << 31U)) * 999};
    std::array<char, 200> expected{};
    std::snprintf(expected.data(), expected.size(), pattern.c_str(), values.small, values.real,
                  values.large);
    REQUIRE(format(pattern, reinterpret_cast<const std::byte*>(&values)) == expected.data());
  }
  CHECK_THROWS_AS(format("%n", nullptr), Raised);
}

TEST_CASE("collecting frees only what a failed call left unreachable") {
  Heap heap;
  const auto block = [&](U64 call, const void* content) {
    return new (heap.allocate(2 * sizeof content, call)) const void*(content);
  };
  const std::array<char, 3> marks{};
  block(2, &marks[0]);
  block(1, block(2, &marks[1]) + 1);
  const void* global = block(2, &marks[2]);
  std::array<int, 3> seen{};
  heap.collect({2}, {std::as_bytes(std::span(&global, 1))}, [&](const void* word) {
    for (std::size_t i = 0; i < marks.size(); ++i) seen[i] += word == &marks[i] ? 1 : 0;
  });
  CHECK(seen == std::array{0, 1, 1});
}

#include <doctest/doctest.h>

#include <cubinet/errors.hpp>

#include "runtime/ir/printer.hpp"
#include "runtime/ir/verifier.hpp"
#include "runtime/vm/operations.hpp"
#include "tests/unit/ptx_programs.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;
using namespace cubinet::detail::vm;

namespace {

const std::string with_every_kind_of_symbol = R"(
  .file 1 "user.cpp"
  .extern .func (.param .b32 result) missing(.param .b32 x);
  .global .align 4 .b8 unused[4];
  .visible .global .align 8 .u64 table[2] = {7, generic(kernel)+8};
  .visible .entry kernel(.param .u8 flag, .param .u64 pointer) { ret; }
  .weak .func gpu_only() { .loc 1 2 1
    bar.sync 0; ret; }
  .visible .func cubinet_entry_initialise_3() {
    .reg .b64 r; .reg .f32 f; .reg .pred p;
    .loc 1 5 1
  again:
    ld.global.u64 r, [table+8];
    cvt.rz.f32.u64 f, r;
    setp.lo.u64 p, r, 9;
    .loc 1 6 1
    @!p bra again;
    { .param .b32 got; call (got), missing, (4); }
    ret; })";

}  // namespace

TEST_CASE("a module prints, and is the same after it is stored") {
  const ir::Module module = lowered(with_every_kind_of_symbol);
  const std::string expected = R"(initialiser 3: cubinet_entry_initialise_3

visible kernel kernel([0:1], [8:8])

weak function gpu_only(), frame of 0
  0: trap
  refused: the instruction bar.sync  ; user.cpp:2 in gpu_only

visible function cubinet_entry_initialise_3(), frame of 32
  ; user.cpp:5 in cubinet_entry_initialise_3
  0: load.u64 r0, &table+8, 0
  1: convert.rz.f32.u64 r8, r0
  2: setp.lt.u64 r16, r0, 9
  ; user.cpp:6 in cubinet_entry_initialise_3
  3: jump.unless 0, r16
  4: call missing(4) -> [24:4]
  5: leave
  6: trap

visible variable table, 16 bytes = 7 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
  [8:8] &kernel+8

visible undefined function missing([0:4]) -> [8:4]
)";
  CHECK(ir::to_text(module) == expected);
  CHECK(ir::to_text(ir::decode(ir::encode(module))) == expected);
}

TEST_CASE("the verifier finds code that would leave its frame or its function") {
  using ir::Op;
  const auto flaw_with = [](ir::Instruction instruction) {
    ir::Module module = lowered(fibonacci());
    std::get<ir::Function>(module.symbols[0].value).code[0] = instruction;
    return ir::find_flaw(module).value_or("none");
  };
  CHECK(flaw_with({.op = Op::add, .out = 8, .a = -8, .b = 16}) == "none");
  for (const ir::Instruction flawed : std::initializer_list<ir::Instruction>{
           {.op = Op::add, .out = -8},
           {.op = Op::add, .a = 4096},
           {.op = Op::add, .b = -4096},
           {.op = Op::add, .type = ir::Type::f16},
           {.op = Op::sine},
           {.op = Op::jump, .out = -1},
           {.op = Op::jump_if, .out = 999},
           {.op = Op::jump_by_index, .b = 999},
           {.op = Op::call, .a = 1},
           {.op = Op::call_pointer},
           {.op = Op::clear, .a = 4096},
           {.op = Op::convert, .type = ir::Type::f16},
       }) {
    CAPTURE(ir::describe(flawed.op)->name);
    CHECK(flaw_with(flawed) == "instruction 0, in cubinet_entry_0");
  }
}

TEST_CASE("every opcode has a handler for each type that it takes") {
  for (auto op = ir::Op::trap; ir::describe(op) != nullptr;
       op = static_cast<ir::Op>(static_cast<int>(op) + 1)) {
    for (int number = 0; number <= static_cast<int>(ir::Type::f64); ++number) {
      const auto type = static_cast<ir::Type>(number);
      CAPTURE(ir::describe(op)->name);
      if (ir::describe(op)->takes(type)) CHECK((with_handlers({{op, type}})[0].run != nullptr));
    }
  }
}

TEST_CASE("damaged PTX is unreadable, or gives a module with no flaw") {
  const std::vector<std::string> pieces{"",    "{",   "}",           ";",  ",", "[",
                                        "(",   ")",   "@",           ":",  "-", ".reg",
                                        ".b8", "%t9", "99999999999", "\"", "/*"};
  int refused = 0;
  for (unsigned seed = 0; seed < 4000; ++seed) {
    Dice dice(seed);
    std::string text = seed % 2 == 0 ? fibonacci() : with_every_kind_of_symbol;
    for (int i = 0; i < 2; ++i)
      text.replace(dice.below(text.size()), dice.below(6), dice.pick(pieces));
    CAPTURE(text);
    try {
      const ir::Module module = lowered(text);
      REQUIRE(ir::find_flaw(module).value_or("none") == "none");
      link(module);
    } catch (const cubinet::CompileError&) {
      ++refused;
    } catch (const ptx::Unreadable&) {
      ++refused;
    }
  }
  CHECK(refused > 3000);
}

TEST_CASE("damaged stored code is refused, or is read as it now stands") {
  const std::string whole = ir::encode(lowered(with_every_kind_of_symbol));
  CHECK_THROWS_WITH(ir::decode(replace_all(whole, "cubinet ir 1", "cubinet ir 2")),
                    doctest::Contains("unknown version"));
  for (std::size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_AS(ir::decode(whole.substr(0, size)), cubinet::Error);
  int refused = 0;
  for (unsigned seed = 0; seed < 4000; ++seed) {
    Dice dice(seed);
    std::string bytes = whole;
    bytes[dice.below(bytes.size())] = static_cast<char>(dice.below(256));
    try {
      const ir::Module module = ir::decode(bytes);
      CHECK(ir::to_text(ir::decode(ir::encode(module))) == ir::to_text(module));
    } catch (const cubinet::Error&) {
      ++refused;
    }
  }
  CHECK(refused > 2000);
}

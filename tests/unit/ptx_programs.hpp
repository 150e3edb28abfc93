// Linking and running PTX that a test has written.
#pragma once

#include <array>

#include "runtime/base/text.hpp"
#include "runtime/ir/lowering.hpp"
#include "runtime/ir/stored_form.hpp"
#include "runtime/vm/linker.hpp"
#include "runtime/vm/machine.hpp"

namespace cubinet::detail::vm {

using U64 = std::uint64_t;

/// The body has the arguments in `a` and `b`, and leaves its result in `r`.
inline std::string function_of(const std::string& body) {
  return concat(
      ".file 1 \"user.cpp\"\n.func (.param .b64 out) cubinet_entry_0(.param .b64 x, .param .b64 y) "
      "{\n"
      ".reg .b64 a, b, r, %t<4>;\n.reg .pred p, q;\n.loc 1 7\n"
      "ld.param.u64 a, [x]; ld.param.u64 b, [y]; mov.u64 r, 0;\n",
      body, "\nst.param.b64 [out+0], r; ret; }");
}

inline ir::Module lowered(const std::string& ptx) { return ir::lower(ptx::read_outline(ptx)); }

inline Program link(ir::Module module) {
  return link({std::move(module)}, [](const auto&, const auto&) { return Import(); });
}

/// Through the stored form, as a load goes.
inline Program link(const std::string& ptx) { return link(ir::decode(ir::encode(lowered(ptx)))); }

inline U64 run(const Program& program, U64 a, U64 b = 0) {
  return Machine(program).call(*program.entries.at(0), std::array{a, b});
}

inline std::string fibonacci() {
  return function_of(R"(
  mov.u64 r, a; setp.lt.u64 p, a, 2; @p bra done;
  mov.u64 r, 0; mov.u64 %t1, 1;
again:
  sub.u64 %t0, a, %t1;
  { .param .b64 in; .param .b64 got; st.param.b64 [in], %t0;
    call.uni (got), cubinet_entry_0, (in, in); ld.param.b64 %t2, [got]; }
  add.u64 r, r, %t2; add.u64 %t1, %t1, 1; setp.le.u64 p, %t1, 2; @p bra again;
done:)");
}

}  // namespace cubinet::detail::vm

// Linking and running PTX that a test has written.
#pragma once

#include <array>

#include "runtime/base/text.hpp"
#include "runtime/vm/machine.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::glue {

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

inline Program link(const std::string& ptx,
                    Program::Decoding decoding = Program::Decoding::at_once) {
  return {{ObjectFile{ptx}}, [](const auto&) { return std::optional<Native>(); }, decoding};
}

inline U64 run(const Program& program, U64 a, U64 b = 0) {
  return Machine(program).call(*program.entries().at(0), std::array{a, b});
}

}  // namespace cubinet::detail::glue

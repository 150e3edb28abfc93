// What each of the IR's instructions does.
#pragma once

#include "runtime/vm/code.hpp"

namespace cubinet::detail::vm {

using ir::Op;
using ir::Type;

/// The code must have been verified.
std::vector<Instruction> with_handlers(const std::vector<ir::Instruction>& code);

// The parts of that.
Handler integer_handler(Op op, Type type);
Handler real_handler(Op op, Type type, std::uint8_t flags);
Handler conversion_handler(Type to, Type from, std::uint8_t flags);

/// Calls `visit` with a value of the C++ type for an integer `type`.
template <class Visit>
auto with_integer_type(Type type, Visit visit) {
  switch (type) {
    case Type::u8: return visit(std::uint8_t{});
    case Type::u16: return visit(std::uint16_t{});
    case Type::u32: return visit(std::uint32_t{});
    case Type::s8: return visit(std::int8_t{});
    case Type::s16: return visit(std::int16_t{});
    case Type::s32: return visit(std::int32_t{});
    case Type::s64: return visit(std::int64_t{});
    default: return visit(std::uint64_t{});
  }
}

/// An operand, read as whatever type the function that receives it asks for.
struct AnyOperand {
  template <class T>
  operator T() const {
    return read<T>(place);
  }
  const std::byte* place;
};

template <class Result, class... Inputs>
constexpr std::size_t inputs_of(Result (*)(Inputs...)) {
  return sizeof...(Inputs);
}

/// The handler that applies a function to the operands `a`, `b`, `c` and `d`.
template <auto Compute>
const Instruction* apply(const Instruction* self, Frame frame) {
  const AnyOperand a{frame + self->a};
  const AnyOperand b{frame + self->b};
  const AnyOperand c{frame + self->c};
  const AnyOperand d{frame + self->d};
  constexpr std::size_t inputs = inputs_of(Compute);
  if constexpr (inputs == 1) set_register(frame, self->out, Compute(a));
  if constexpr (inputs == 2) set_register(frame, self->out, Compute(a, b));
  if constexpr (inputs == 3) set_register(frame, self->out, Compute(a, b, c));
  if constexpr (inputs == 4) set_register(frame, self->out, Compute(a, b, c, d));
  return self + 1;
}

}  // namespace cubinet::detail::vm

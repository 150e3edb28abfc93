// What each PTX instruction computes. The decoder looks handlers up here by name and type.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/vm/code.hpp"

namespace cubinet::detail::glue {

/// PTX's `b` types count as unsigned, and a predicate is a `u8` that is 0 or 1.
enum class Type : std::uint8_t { u8, u16, u32, u64, s8, s16, s32, s64, f32, f64, f16, bf16 };

constexpr bool is_float(Type type) { return type >= Type::f32; }
constexpr bool is_half(Type type) { return type >= Type::f16; }
constexpr std::size_t size_of(Type type) {
  if (is_half(type)) return 2;
  return is_float(type) ? (type == Type::f32 ? 4 : 8)
                        : std::size_t{1} << (static_cast<unsigned>(type) % 4);
}

/// `Instruction::flags`.
namespace flag {
inline constexpr std::uint32_t toward_zero = 1;
inline constexpr std::uint32_t downward = 2;
inline constexpr std::uint32_t upward = 3;
inline constexpr std::uint32_t rounding = 3;
inline constexpr std::uint32_t to_integer = 4;
inline constexpr std::uint32_t flush_subnormals = 8;
inline constexpr std::uint32_t saturate = 16;
}  // namespace flag

struct Operation {
  Handler handler = nullptr;
  std::size_t inputs = 0;
};

/// `name` has its modifiers, except for types and those in `flags`: `mul.wide` or `setp.lt`.
/// The handler is null if there is no such operation.
Operation find_integer_operation(std::string_view name, Type type);
Operation find_float_operation(std::string_view name, Type type, std::uint32_t flags);
Handler find_conversion(Type to, Type from, std::uint32_t flags);

/// `add.cc`, `addc` and their kin. The carry is the register `d`.
Operation find_carry_operation(std::string_view name, Type type);

// `out = *(a + b)` and `*(a + b) = out`, where `b` is a number. The frame's own forms take `a` as
// the place itself.
Handler load_handler(Type type, bool from_frame);
Handler store_handler(Type type, bool to_frame);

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

}  // namespace cubinet::detail::glue

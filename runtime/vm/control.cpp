#include "runtime/vm/control.hpp"

#include <array>

#include "runtime/vm/machine.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::glue::control {
namespace {

// 64 bits of an instruction's own go in its `c` and `d`.
constexpr std::ptrdiff_t own_bits = offsetof(Instruction, c);

template <class T>
Instruction holding(Instruction instruction, T value) {
  write(reinterpret_cast<std::byte*>(&instruction), own_bits, value);
  return instruction;
}

template <class T>
T held_by(const Instruction* instruction) {
  return read<T>(reinterpret_cast<const std::byte*>(instruction), own_bits);
}

template <When Condition>
bool is_taken(const Instruction* self, Frame frame) {
  return Condition == When::always || read<bool>(frame, self->a) == (Condition == When::if_true);
}

template <When Condition>
const Instruction* go_by_distance(const Instruction* self, Frame frame) {
  return is_taken<Condition>(self, frame) ? self + self->out : self + 1;
}

template <When Condition>
const Instruction* go_to_block(const Instruction* self, Frame frame) {
  if (!is_taken<Condition>(self, frame)) return self + 1;
  Block& block = *static_cast<Block*>(held_by<void*>(self));
  if (block.code.empty()) [[unlikely]] {
    const auto [machine, function] = read<FrameHeader>(frame);
    machine->program().decode(*function, block);
  }
  return block.code.data();
}

}  // namespace

Instruction jump(When when, Offset predicate) {
  constexpr std::array<Handler, 3> handlers{
      go_by_distance<When::always>, go_by_distance<When::if_true>, go_by_distance<When::if_false>};
  const auto index = static_cast<std::uint32_t>(when);
  return {.run = handlers[index], .a = predicate, .flags = index};
}

Instruction jump_to_block(const Instruction& local, Block& block) {
  constexpr std::array<Handler, 3> handlers{go_to_block<When::always>, go_to_block<When::if_true>,
                                            go_to_block<When::if_false>};
  return holding<void*>({.run = handlers.at(local.flags), .a = local.a}, &block);
}

Instruction jump_by_index(Offset index, std::size_t count) {
  const Handler run = [](const Instruction* self, Frame frame) {
    const auto chosen = read<std::uint32_t>(frame, self->a);
    if (chosen >= static_cast<std::uint32_t>(self->b))
      throw Raised("host code jumped past the end of a switch");
    return self + 1 + chosen;
  };
  return {run, 0, index, static_cast<Offset>(count)};
}

Instruction leave() {
  return {[](const Instruction*, Frame) -> const Instruction* { return nullptr; }};
}

Instruction trap() {
  return {[](const Instruction*, Frame) -> const Instruction* {
    throw Raised("an extension's host code reached a trap or undefined behaviour");
  }};
}

Instruction frame_address(Offset out, Offset place) {
  const Handler run = [](const Instruction* self, Frame frame) {
    write(frame, self->out, frame + self->a);
    return self + 1;
  };
  return {run, out, place};
}

/// Real code reads variables that it has only partly written, and works where the stack happens to
/// hold zeros.
Instruction clear(Slot slot) {
  const Handler run = [](const Instruction* self, Frame frame) {
    std::memset(frame + self->out, 0, static_cast<std::size_t>(self->a));
    return self + 1;
  };
  return {run, slot.offset, static_cast<Offset>(slot.size)};
}

Instruction set_bits(Offset out, std::uint64_t bits) {
  const Handler run = [](const Instruction* self, Frame frame) {
    write(frame, self->out, held_by<std::uint64_t>(self));
    return self + 1;
  };
  return holding({run, out}, bits);
}

}  // namespace cubinet::detail::glue::control

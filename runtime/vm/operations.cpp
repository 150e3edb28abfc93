#include "runtime/vm/operations.hpp"

#include <bit>

namespace cubinet::detail::vm {
namespace {

/// No system maps these addresses, so a null pointer with a small offset is one of them.
constexpr std::uintptr_t null_region = 4096;

[[noreturn]] void crash_on_null() { throw Crash("an extension's host code used a null pointer"); }

std::byte* accessed(const Instruction* self, Frame frame) {
  const auto base = read<std::uintptr_t>(frame, self->a);
  if (base < null_region && base + self->b < 16 * null_region) [[unlikely]]
    crash_on_null();
  return reinterpret_cast<std::byte*>(base + self->b);
}

template <class T>
struct Moves {
  static const Instruction* get(const Instruction* self, Frame frame) {
    set_register(frame, self->out, read<T>(frame, self->a));
    return self + 1;
  }
  static const Instruction* put(const Instruction* self, Frame frame) {
    write(frame, self->out, read<T>(frame, self->a));
    return self + 1;
  }
  static const Instruction* load(const Instruction* self, Frame frame) {
    set_register(frame, self->out, read<T>(accessed(self, frame)));
    return self + 1;
  }
  static const Instruction* store(const Instruction* self, Frame frame) {
    write(accessed(self, frame), 0, read<T>(frame, self->c));
    return self + 1;
  }
  static T select(T a, T b, bool first) { return first ? a : b; }
};

/// Moving a float is moving its bits.
Handler move_handler(Op op, Type type) {
  if (is_float(type)) type = static_cast<Type>(std::countr_zero(size_of(type)));
  return with_integer_type(type, [&]<class T>(T) -> Handler {
    switch (op) {
      case Op::get: return Moves<T>::get;
      case Op::put: return Moves<T>::put;
      case Op::load: return Moves<T>::load;
      case Op::store: return Moves<T>::store;
      default: return apply<Moves<T>::select>;
    }
  });
}

const Instruction* jump(const Instruction* self, Frame) { return self + self->out; }

template <bool When>
const Instruction* jump_when(const Instruction* self, Frame frame) {
  return read<bool>(frame, self->a) == When ? self + self->out : self + 1;
}

const Instruction* jump_by_index(const Instruction* self, Frame frame) {
  const auto chosen = read<std::uint32_t>(frame, self->a);
  if (chosen >= static_cast<std::uint32_t>(self->b))
    throw Crash("host code jumped past the end of a switch");
  return self + 1 + chosen;
}

const Instruction* trap(const Instruction*, Frame) {
  throw Crash(
      "an extension's host code reached a trap, or undefined behaviour such as a null pointer's "
      "use");
}

const Instruction* take_address(const Instruction* self, Frame frame) {
  write(frame, self->out, reinterpret_cast<std::uintptr_t>(frame) + self->a);
  return self + 1;
}

const Instruction* clear(const Instruction* self, Frame frame) {
  std::memset(frame + self->out, 0, static_cast<std::size_t>(self->a));
  return self + 1;
}

Handler handler_of(const ir::Instruction& each) {
  if (each.op <= Op::jump_unless && each.out <= 0) return nullptr;
  switch (each.op) {
    case Op::jump: return jump;
    case Op::jump_if: return jump_when<true>;
    case Op::jump_unless: return jump_when<false>;
    case Op::jump_by_index: return jump_by_index;
    case Op::call:
    case Op::call_pointer:
    case Op::leave: return nullptr;
    case Op::trap: return trap;
    case Op::address: return take_address;
    case Op::clear: return clear;
    case Op::get:
    case Op::put:
    case Op::load:
    case Op::store:
    case Op::select: return move_handler(each.op, each.type);
    case Op::convert: return conversion_handler(each.type, each.from, each.flags);
    default:
      return is_float(each.type) ? real_handler(each.op, each.type, each.flags)
                                 : integer_handler(each.op, each.type);
  }
}

}  // namespace

std::vector<Instruction> with_handlers(const std::vector<ir::Instruction>& code) {
  std::vector<Instruction> result;
  result.reserve(code.size());
  for (const ir::Instruction& each : code) {
    result.push_back(
        {handler_of(each), each.out, each.a, each.b, each.c, each.d, each.op, each.flags});
  }
  return result;
}

}  // namespace cubinet::detail::vm

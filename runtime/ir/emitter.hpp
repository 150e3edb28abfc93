// Lowers PTX's computing instructions to the IR's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/ir/frame_layout.hpp"

namespace cubinet::detail::ir {

/// `mul.wide.s32`, taken apart.
struct Opcode {
  /// How it is lowered.
  enum class Kind : std::uint8_t {
    compute,
    load,
    store,
    move,
    call,
    jump,
    jump_by_index,
    leave,
    trap,
    nothing,  ///< it has no effect on one thread
    of_the_gpu
  };

  explicit Opcode(std::string_view whole);

  /// Removes the modifier if it is there.
  bool take(std::string_view modifier);
  [[nodiscard]] Type type(std::size_t index = 0) const;
  [[noreturn]] void refuse() const;

  std::string_view text;
  std::string_view verb;
  Kind kind = Kind::compute;
  std::string name;  ///< the verb with those modifiers that are neither types nor flags
  std::vector<Type> types;
  std::uint8_t flags = 0;
  bool is_predicate = false;
  bool is_shared = false;
  bool is_pair = false;  ///< of two halves in 32 bits
};

class Emitter {
 public:
  using Offsets = std::vector<Offset>;

  Emitter(std::vector<Instruction>& code, FrameLayout& layout) : code_(code), layout_(layout) {}

  /// Everything but moves, memory and control. `outs` has a second only for `setp p|q`.
  void compute(const Opcode& opcode, const Offsets& outs, const Offsets& inputs);

  void move(Offset out, Offset in) { get(Type::u64, out, in); }
  void get(Type type, Offset out, Offset place) {
    code_.push_back({.op = Op::get, .type = type, .out = out, .a = place});
  }
  void put(Type type, Offset place, Offset in) {
    code_.push_back({.op = Op::put, .type = type, .out = place, .a = in});
  }
  /// The first part is the lowest. Each has `size` bytes.
  void pack(Offset out, const Offsets& parts, std::size_t size);
  void unpack(const Offsets& parts, Offset in, std::size_t size);
  /// Returns a temporary.
  Offset negation(Offset predicate) { return integer("cnot", Type::u8, {predicate}); }

 private:
  void emit(const Opcode& opcode, std::string_view name, Type type, Offset out,
            const Offsets& inputs);
  Offset integer(std::string_view name, Type type, const Offsets& inputs);
  void scalar(const Opcode& opcode, Type type, Offset out, const Offsets& inputs);
  void convert(const Opcode& opcode, Type to, Type from, Offset out, Offset in, std::uint8_t flags);
  void compare(Opcode opcode, const Offsets& outs, Offsets inputs);

  // composite.cpp makes these of several of the IR's instructions. Each returns a temporary.
  /// Nothing, if the instruction is not one of those.
  std::optional<Offset> composite(const Opcode& opcode, Type type, const Offsets& inputs);
  std::optional<Offset> composite_of_reals(const Opcode& opcode, Type type, const Offsets& inputs);
  Offset packed(const Opcode& opcode, const Offsets& inputs);
  Offset dot_product(const Opcode& opcode, const Offsets& inputs);
  Offset look_up(const Offsets& inputs);
  Offset nth_set_bit(const Offsets& inputs);
  /// A part of a register, extended to 64 bits.
  Offset part(Type type, Offset place);
  Offset number(std::int64_t value) { return layout_.constant(static_cast<std::uint64_t>(value)); }
  Offset clamped(Offset wide, std::int64_t least, std::int64_t most);

  Offsets lane(const Offsets& inputs, Offset index);

  std::vector<Instruction>& code_;
  FrameLayout& layout_;
};

}  // namespace cubinet::detail::ir

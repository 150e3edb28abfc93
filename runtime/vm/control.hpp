// The instructions that steer a call or address its frame, where operations.hpp has those that
// compute.
#pragma once

#include "runtime/vm/blocks.hpp"

namespace cubinet::detail::glue::control {

enum class When : std::uint8_t { always, if_true, if_false };

/// Its `out` is the distance, in instructions, and is left to be filled in.
Instruction jump(When when = When::always, Offset predicate = 0);
/// As `local`, which is from `jump`, but to a block that need not be decoded yet.
Instruction jump_to_block(const Instruction& local, Block& block);
/// `count` jumps must follow it.
Instruction jump_by_index(Offset index, std::size_t count);
Instruction leave();
Instruction trap();

Instruction frame_address(Offset out, Offset place);
Instruction clear(Slot slot);
Instruction set_bits(Offset out, std::uint64_t bits);

}  // namespace cubinet::detail::glue::control

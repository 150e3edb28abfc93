// Turns one PTX function into instructions.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "runtime/ir/ptx_outline.hpp"
#include "runtime/vm/blocks.hpp"

namespace cubinet::detail::glue {

/// The names outside a function. Each method throws `ptx::Unreadable` for one that it cannot give.
class Surroundings {
 public:
  virtual ~Surroundings() = default;
  /// Of a variable, a function or a kernel.
  virtual std::uint64_t address_of(std::string_view name) = 0;
  /// Its parameters are laid out, but it may not be decoded yet.
  virtual const Function& function_named(std::string_view name) = 0;
  /// Decoding has reached a `.loc`.
  virtual void move_to(int file, int line) = 0;
  /// A statement cannot be run. Decoding goes on, to find the others.
  virtual void refuse(const ptx::Unreadable& error) = 0;
};

/// Fills in `function`. It gets no code if a statement is refused, or if the whole is unreadable,
/// which throws `ptx::Unreadable`.
void decode(const ptx::Function& source, Function& function, Surroundings& surroundings);

/// Owns a function's blocks.
class BlockDecoder {
 public:
  virtual ~BlockDecoder() = default;
  /// The function's frame does not change, so calls of it may be under way.
  virtual void decode(Block& block) = 0;
};

/// As `decode`, but the rest is left for the result, which refers to the last two arguments.
std::unique_ptr<BlockDecoder> decode_first_block(const ptx::Function& source, Function& function,
                                                 Surroundings& surroundings);

/// Tries each block. One fails if it is cut inside braces, declares a name outside them, or needs
/// too much of the frame. If none does, they can be decoded in any order.
bool can_decode_in_blocks(const ptx::Function& source, Surroundings& surroundings);

}  // namespace cubinet::detail::glue

// Turns one PTX function into instructions.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/glue/code.hpp"
#include "runtime/ptx/outline.hpp"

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
};

/// Fills in `function`. Throws `ptx::Unreadable`, naming what cannot be run.
void decode(const ptx::Function& source, Function& function, Surroundings& surroundings);

}  // namespace cubinet::detail::glue

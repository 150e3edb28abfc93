// Host code in the form that the interpreter runs. An instruction never changes once decoded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace cubinet::detail::glue {

class Machine;
struct Instruction;

/// One call's memory. Constants lie before this address; registers, parameters and local arrays
/// lie after it. An operand is an offset from it.
using Frame = std::byte*;
using Offset = std::int32_t;

/// Runs one instruction, and returns the next, or null to return from the function.
using Handler = const Instruction* (*)(const Instruction*, Frame);

struct Instruction {
  Handler run = nullptr;
  Offset out = 0;
  Offset a = 0;
  Offset b = 0;
  Offset c = 0;
  Offset d = 0;
  std::uint32_t flags = 0;
};

template <class T>
T read(const std::byte* memory, std::ptrdiff_t offset = 0) {
  T value;
  std::memcpy(&value, memory + offset, sizeof(T));
  return value;
}

template <class T>
void write(std::byte* memory, std::ptrdiff_t offset, T value) {
  std::memcpy(memory + offset, &value, sizeof(T));
}

/// A register has 8 bytes. An integer is extended to fill it, as PTX's narrow loads need.
template <class T>
void set_register(Frame frame, Offset offset, T value) {
  if constexpr (std::is_integral_v<T>) {
    write(frame, offset,
          static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(value));
  } else {
    write(frame, offset, value);
  }
}

/// A parameter or a result, in a frame.
struct Slot {
  Offset offset = 0;
  std::uint32_t size = 0;
};

struct Function;

struct CallSite {
  const Function* target = nullptr;  ///< null for an indirect call
  std::vector<Slot> arguments;
  Slot result;
};

/// A function of ours that host code may call. Its arguments are in the caller's frame.
struct Native {
  void (*run)(Machine&, const Function&, const CallSite&, Frame) = nullptr;
  std::size_t arity = 0;
};

struct Function {
  std::string name;
  std::size_t file = 0;  ///< that defines it or, for a native, that calls it
  Native native;         ///< if set, there is no code
  std::vector<Instruction> code;
  std::vector<std::uint64_t> constants;
  std::deque<CallSite> calls;  ///< a new block adds to these while others are in use
  std::vector<Slot> parameters;
  Slot result;
  std::size_t frame_size = 0;
  std::size_t frame_alignment = 16;
};

/// What starts every frame.
struct FrameHeader {
  Machine* machine;
  const Function* function;
};

/// Host code has thrown, failed a check or faulted.
struct Raised : std::runtime_error {
  explicit Raised(const std::string& message, std::string type = "RuntimeError")
      : runtime_error(message), python_class(std::move(type)) {}
  std::string python_class;
};

}  // namespace cubinet::detail::glue

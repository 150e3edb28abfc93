// Host code in the form that the interpreter runs: the IR, with handlers and real addresses.
#pragma once

#include <cstring>
#include <span>
#include <stdexcept>
#include <type_traits>

#include "runtime/ir/module.hpp"

namespace cubinet::detail::vm {

using ir::Offset;
using ir::Slot;

class Machine;
struct Function;
struct Instruction;

/// One call's memory, laid out as ir/module.hpp says.
using Frame = std::byte*;

/// Runs one instruction, and returns the next.
using Handler = const Instruction* (*)(const Instruction*, Frame);

struct Instruction {
  Handler run;  ///< null for a call, a return or a jump back, which the machine makes itself
  Offset out;
  Offset a;
  Offset b;
  Offset c;
  Offset d;
  ir::Op op;
  std::uint8_t flags;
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

struct CallSite {
  const Function* target = nullptr;  ///< null for a call through a pointer
  std::span<const Slot> arguments;
  Slot result;
};

/// A function of ours that host code may call. Its arguments are in the caller's frame.
struct Native {
  void (*run)(Machine&, const Function&, const CallSite&, Frame) = nullptr;
  std::size_t arity = 0;
  void* (*direct)() = nullptr;  ///< gives what machine code calls
};

struct Function {
  std::string name;
  std::size_t file = 0;  ///< that defines it or, for a native, that calls it
  Native native;         ///< if set, there is no code
  std::vector<Instruction> code;
  std::vector<std::uint64_t> constants;
  std::vector<CallSite> calls;
  std::vector<Slot> arguments;  ///< of all the calls
  std::vector<Slot> parameters;
  Slot result;
  std::size_t frame_size = 0;
  std::size_t frame_alignment = 16;
  std::vector<ir::Span> spans;
  const ir::Sources* sources = nullptr;
};

/// Host code has thrown or failed a check.
struct Raised : std::runtime_error {
  explicit Raised(const std::string& message, std::string class_name = "RuntimeError")
      : runtime_error(message), type(std::move(class_name)) {}
  std::string type;  ///< the name of the error's class, for the embedder
};

/// Host code has done what would crash a native build. The machine turns this into a `Raised`
/// that has a backtrace.
struct Crash : Raised {
  using Raised::Raised;
};

}  // namespace cubinet::detail::vm

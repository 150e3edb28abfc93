// One file's host code, as it is stored and linked.
//
// A function works on one flat frame, and an operand is an offset in it. Parameters, registers of
// 8 bytes and local arrays lie from 0 up, and the function's constants lie just below 0.
#pragma once

#include <array>
#include <string>
#include <variant>
#include <vector>

#include "runtime/ir/opcodes.hpp"

namespace cubinet::detail::ir {

using Offset = std::int32_t;
using Index = std::uint32_t;
inline constexpr Index none = ~Index{0};

inline constexpr std::uint32_t largest_frame = 1U << 30U;
inline constexpr std::uint32_t largest_alignment = 4096;

struct Instruction {
  Op op = Op::trap;
  Type type = Type::u64;
  Type from = Type::u64;
  std::uint8_t flags = 0;
  Offset out = 0;
  Offset a = 0;
  Offset b = 0;
  Offset c = 0;
  Offset d = 0;

  [[nodiscard]] std::array<Offset, 5> operands() const { return {out, a, b, c, d}; }
};

/// A parameter, an argument or a result.
struct Slot {
  Offset offset = 0;
  std::uint32_t size = 0;
};

/// A line of the user's own source. Lines of cubinet's and CUDA's headers are left out.
struct Position {
  Index file = 0;
  std::int32_t line = 0;
  Index function = none;    ///< its name
  Index inlined_at = none;  ///< an earlier position
};

/// The instructions from `start` up to the next span's.
struct Span {
  Index start = 0;
  Index position = none;
};

struct Call {
  Index symbol = none;  ///< none for a call through a pointer
  Index first_argument = 0;
  Index arguments = 0;
  Slot result;
  Index position = none;
};

/// The linker writes `size` bytes at `offset`: those bits of `symbol + addend` that are in `mask`.
struct Relocation {
  Index symbol = 0;
  Index position = none;
  std::uint32_t offset = 0;
  std::uint32_t size = 8;
  std::uint64_t addend = 0;
  std::uint64_t mask = ~std::uint64_t{0};
};

/// Something that cubinet cannot run. It is an error only if an entry point can reach it.
struct Refusal {
  std::string what;
  Index position = none;
};

struct Function {
  std::vector<Slot> parameters;
  Slot result;
  bool takes_only_words = false;  ///< each parameter is declared as 32 or 64 plain bits
  Index position = none;
  std::uint32_t frame_size = 0;
  std::uint32_t frame_alignment = 16;
  std::vector<std::uint64_t> constants;  ///< as they lie in memory
  std::vector<Instruction> code;         ///< empty if it is only declared
  std::vector<Call> calls;
  std::vector<Slot> arguments;  ///< of all the calls
  std::vector<Span> spans;
};

/// All that host code needs of one. Its code is in a cubin.
struct Kernel {
  std::vector<Slot> parameters;  ///< in a launch's buffer
};

struct Variable {
  std::uint64_t size = 0;
  std::uint32_t alignment = 8;
  bool is_constant_memory = false;
  std::string initial;  ///< its first bytes; the rest are zero
};

enum class Linkage : std::uint8_t { internal, visible, weak };

struct Symbol {
  std::string name;
  Linkage linkage = Linkage::internal;
  bool is_defined = false;
  std::variant<Function, Kernel, Variable> value;
  std::vector<Relocation> relocations;  ///< in a function's constants, or in a variable
  std::vector<Refusal> refusals;
};

/// A function that runs when its extension starts or ends.
struct EntryPoint {
  enum class Kind : std::uint32_t {  // NOLINT(performance-enum-size): it is stored so
    constructor,                     ///< `number` is its priority
    initialiser,                     ///< of a global; `number` gives their order
    binding,                         ///< it defines a module or operators
    destructor,                      ///< `number` is its priority
  };
  /// Of a constructor or destructor function that names none.
  static constexpr int usual_priority = 65535;

  Index symbol = 0;
  Kind kind = Kind::binding;
  std::int32_t number = 0;

  bool operator==(const EntryPoint&) const = default;
};

/// Where the code came from, for messages.
struct Sources {
  std::vector<std::string> files;
  std::vector<std::string> functions;
  std::vector<Position> positions;
};

struct Module {
  std::vector<Symbol> symbols;
  std::vector<EntryPoint> entry_points;
  Sources sources;
};

}  // namespace cubinet::detail::ir

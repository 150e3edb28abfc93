#include "runtime/ir/verifier.hpp"

#include <algorithm>
#include <bit>

#include "runtime/base/text.hpp"

namespace cubinet::detail::ir {
namespace {

using std::ranges::all_of;

bool is_alignment(std::uint32_t value) {
  return std::has_single_bit(value) && value >= 8 && value <= largest_alignment;
}

bool is_position(const Module& module, Index index) {
  return index == none || index < module.sources.positions.size();
}

/// A conversion of a half is always to or from a double, and exact or to the nearest.
bool is_conversion(const Instruction& each) {
  if (each.from > Type::bf16) return false;
  return (!is_half(each.type) && !is_half(each.from)) ||
         (each.flags == 0 && (each.type == Type::f64 || each.from == Type::f64));
}

class FunctionVerifier {
 public:
  FunctionVerifier(const Module& module, const Function& function)
      : module_(module),
        function_(function),
        lowest_(-8 * std::ssize(function.constants)),
        end_(function.frame_size) {}

  [[nodiscard]] std::optional<std::string> find_flaw() const {
    const auto is_own = [&](Slot slot) { return lies_within(slot, 0); };
    if (end_ > largest_frame || !is_alignment(function_.frame_alignment) ||
        !all_of(function_.parameters, is_own) || !is_own(function_.result))
      return "its frame";
    if (!all_of(function_.arguments, [&](Slot slot) { return lies_within(slot, lowest_); }) ||
        !all_of(function_.calls, [&](const Call& call) { return is_sound(call); }))
      return "a call";
    if (!all_of(function_.spans, [&](Span span) { return is_position(module_, span.position); }) ||
        !std::ranges::is_sorted(function_.spans, {}, &Span::start))
      return "its positions";
    for (std::int64_t at = 0; at < std::ssize(function_.code); ++at) {
      if (!is_sound(function_.code[at], at)) return concat("instruction ", at);
    }
    if (function_.code.empty() || function_.code.back().op != Op::trap) return "its end";
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool lies_within(Slot slot, std::int64_t start) const {
    return slot.offset >= start && std::int64_t{slot.offset} + slot.size <= end_;
  }

  [[nodiscard]] bool is_sound(const Call& call) const {
    return (call.symbol == none || call.symbol < module_.symbols.size()) &&
           std::uint64_t{call.first_argument} + call.arguments <= function_.arguments.size() &&
           lies_within(call.result, 0) && is_position(module_, call.position);
  }

  [[nodiscard]] bool is_sound(const Instruction& each, std::int64_t at) const {
    const OpInfo* info = describe(each.op);
    if (info == nullptr || !info->takes(each.type)) return false;
    const std::int64_t length = std::ssize(function_.code);
    const auto operands = each.operands();
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const char kind = i < info->operands.size() ? info->operands[i] : '-';
      const std::int64_t value = operands[i];
      const bool fits = kind == '-' ? value == 0
                        : kind == 'j'
                            ? at + value >= 0 && at + value < length
                            : kind == 'n' || (kind == 'p' && each.op == Op::address) ||
                                  (value >= (i == 0 || kind == 'w' ? 0 : lowest_) && value < end_);
      if (!fits) return false;
    }
    switch (each.op) {
      case Op::jump_by_index: return each.b >= 0 && at + each.b < length;
      case Op::call:
      case Op::call_pointer:
        return each.a >= 0 && each.a < std::ssize(function_.calls) &&
               (function_.calls[each.a].symbol == none) == (each.op == Op::call_pointer);
      case Op::clear: return lies_within({each.out, static_cast<std::uint32_t>(each.a)}, 0);
      case Op::convert: return is_conversion(each);
      default: return true;
    }
  }

  const Module& module_;
  const Function& function_;
  std::int64_t lowest_;
  std::int64_t end_;
};

std::optional<std::string> find_flaw(const Module& module, const Symbol& symbol) {
  const auto* function = std::get_if<Function>(&symbol.value);
  const auto* variable = std::get_if<Variable>(&symbol.value);
  const std::uint64_t room = function != nullptr   ? 8 * function->constants.size()
                             : variable != nullptr ? variable->size
                                                   : 0;
  const auto is_sound = [&](const Relocation& each) {
    return each.symbol < module.symbols.size() && is_position(module, each.position) &&
           each.size <= 8 && std::uint64_t{each.offset} + each.size <= room && each.mask != 0;
  };
  if (symbol.linkage > Linkage::weak) return "its linkage";
  if (!all_of(symbol.relocations, is_sound)) return "a relocation";
  if (!all_of(symbol.refusals, [&](auto& each) { return is_position(module, each.position); }) ||
      (function != nullptr && !is_position(module, function->position)))
    return "a position";
  if (variable != nullptr &&
      (!is_alignment(variable->alignment) || room > 1ULL << 48U || variable->initial.size() > room))
    return "its size";
  if (const auto* kernel = std::get_if<Kernel>(&symbol.value)) {
    if (!all_of(kernel->parameters, [](Slot slot) { return slot.offset >= 0; }))
      return "a parameter";
  }
  if (function == nullptr || !symbol.is_defined) return std::nullopt;
  return FunctionVerifier(module, *function).find_flaw();
}

}  // namespace

std::optional<std::string> find_flaw(const Module& module) {
  const auto& [files, functions, positions] = module.sources;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Position& each = positions[i];
    if (each.file >= files.size() || each.function >= functions.size() ||
        (each.inlined_at != none && each.inlined_at >= i))
      return concat("position ", i);
  }
  for (const EntryPoint& each : module.entry_points) {
    if (each.symbol >= module.symbols.size() || each.kind > EntryPoint::Kind::destructor)
      return "an entry point";
  }
  for (const Symbol& symbol : module.symbols) {
    if (const auto flaw = find_flaw(module, symbol)) return concat(*flaw, ", in ", symbol.name);
  }
  return std::nullopt;
}

}  // namespace cubinet::detail::ir

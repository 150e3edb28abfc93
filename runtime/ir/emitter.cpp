#include "runtime/ir/emitter.hpp"

#include <array>
#include <bit>
#include <unordered_map>
#include <utility>

#include "runtime/base/text.hpp"

namespace cubinet::detail::ir {
namespace {

std::optional<Type> type_named(std::string_view word) {
  using enum Type;
  static const auto& types = *new std::unordered_map<std::string_view, Type>{
      {"pred", u8},     {"b8", u8},     {"u8", u8},    {"b16", u16}, {"u16", u16},   {"b32", u32},
      {"u32", u32},     {"b64", u64},   {"u64", u64},  {"s8", s8},   {"s16", s16},   {"s32", s32},
      {"s64", s64},     {"f32", f32},   {"f64", f64},  {"f16", f16}, {"f16x2", f16}, {"bf16", bf16},
      {"bf16x2", bf16}, {"s16x2", s16}, {"u16x2", u16}};
  const auto found = types.find(word);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

/// An approximate instruction gets the exact result, which is within its tolerance.
std::optional<std::uint8_t> flags_named(std::string_view word) {
  using namespace flag;
  static const auto& flags =
      *new std::unordered_map<std::string_view, std::uint8_t>{{"rn", 0},
                                                              {"rz", toward_zero},
                                                              {"rm", downward},
                                                              {"rp", upward},
                                                              {"rni", to_integer},
                                                              {"rzi", to_integer | toward_zero},
                                                              {"rmi", to_integer | downward},
                                                              {"rpi", to_integer | upward},
                                                              {"ftz", flush_subnormals},
                                                              {"sat", saturate},
                                                              {"approx", 0},
                                                              {"full", 0},
                                                              {"uni", 0}};
  const auto found = flags.find(word);
  return found == flags.end() ? std::nullopt : std::optional(found->second);
}

Opcode::Kind kind_of(std::string_view verb) {
  using enum Opcode::Kind;
  static const auto& kinds = *new std::unordered_map<std::string_view, Opcode::Kind>{
      {"ld", load},           {"ldu", load},         {"st", store},       {"mov", move},
      {"cvta", move},         {"call", call},        {"bra", jump},       {"brx", jump_by_index},
      {"ret", leave},         {"trap", trap},        {"exit", trap},      {"atom", of_the_gpu},
      {"red", of_the_gpu},    {"shfl", of_the_gpu},  {"bar", of_the_gpu}, {"barrier", of_the_gpu},
      {"vote", of_the_gpu},   {"membar", nothing},   {"fence", nothing},  {"prefetch", nothing},
      {"prefetchu", nothing}, {"nanosleep", nothing}};
  const auto found = kinds.find(verb);
  return found == kinds.end() ? compute : found->second;
}

Type unsigned_type(std::size_t size) { return static_cast<Type>(std::countr_zero(size)); }

}  // namespace

Opcode::Opcode(std::string_view whole)
    : text(whole),
      verb(whole.substr(0, whole.find('.'))),
      kind(kind_of(verb)),
      name(verb),
      is_shared(contains(whole, ".shared")) {
  for (auto rest = whole.substr(verb.size()); !rest.empty();) {
    const auto word = rest.substr(1, rest.find('.', 1) - 1);
    rest.remove_prefix(word.size() + 1);
    if (const auto found = type_named(word)) {
      types.push_back(*found);
      is_predicate |= word == "pred";
      is_pair |= word.ends_with("x2");
    } else if (const auto bits = flags_named(word)) {
      flags |= *bits;
    } else {
      name.append(".").append(word);
    }
  }
}

bool Opcode::take(std::string_view modifier) {
  const auto at = (name + '.').find(concat('.', modifier, '.'));
  if (at != std::string::npos) name.erase(at, modifier.size() + 1);
  return at != std::string::npos;
}

Type Opcode::type(std::size_t index) const {
  if (index >= types.size()) refuse();
  return types[index];
}

void Opcode::refuse() const { throw ptx::Unreadable(concat("the instruction ", text)); }

void Emitter::emit(const Opcode& opcode, std::string_view name, Type type, Offset out,
                   const Offsets& inputs) {
  const OpInfo* info = find_computation(name, type);
  if (info == nullptr || std::ranges::count(info->operands, 'r') != std::ssize(inputs))
    opcode.refuse();
  std::array<Offset, 4> in{};
  std::ranges::copy(inputs, in.begin());
  if (info->domain == Domain::wide_integer) in[3] = layout_.carry();
  code_.push_back({info->op, type, type, opcode.flags, out, in[0], in[1], in[2], in[3]});
}

Offset Emitter::integer(std::string_view name, Type type, const Offsets& inputs) {
  const Offset out = layout_.temporary();
  emit(Opcode(name), name, type, out, inputs);
  return out;
}

void Emitter::pack(Offset out, const Offsets& parts, std::size_t size) {
  const Offset whole = layout_.temporary();
  move(whole, layout_.constant(0));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    put(unsigned_type(size), whole + static_cast<Offset>(i * size), parts[i]);
  }
  move(out, whole);
}

void Emitter::unpack(const Offsets& parts, Offset in, std::size_t size) {
  for (std::size_t i = 0; i < parts.size(); ++i) {
    get(unsigned_type(size), parts[i], in + static_cast<Offset>(i * size));
  }
}

Emitter::Offsets Emitter::lane(const Offsets& inputs, Offset index) {
  Offsets halves = inputs;
  for (Offset& half : halves) half += 2 * index;
  return halves;
}

/// A half goes through double, which holds any sum or product of two exactly enough.
void Emitter::convert(const Opcode& opcode, Type to, Type from, Offset out, Offset in,
                      std::uint8_t flags) {
  const auto step = [&](Type step_to, Type step_from, Offset step_out, Offset step_in,
                        std::uint8_t step_flags) {
    code_.push_back({Op::convert, step_to, step_from, step_flags, step_out, step_in});
    return step_out;
  };
  // CUDA's own host code saturates a half that it makes an integer of.
  if (is_half(from) && !is_float(to)) flags |= flag::saturate;
  if (is_half(from))
    in = step(Type::f64, std::exchange(from, Type::f64), layout_.temporary(), in, 0);
  if (!is_half(to)) {
    step(to, from, out, in, flags);
    return;
  }
  if ((flags & flag::rounding) != 0 && (flags & flag::to_integer) == 0) opcode.refuse();
  step(to, Type::f64, out, step(Type::f64, from, layout_.temporary(), in, flags), 0);
}

void Emitter::scalar(const Opcode& opcode, Type type, Offset out, const Offsets& inputs) {
  if (const auto result = composite(opcode, type, inputs)) return move(out, *result);
  if (!is_float(type) || opcode.verb == "selp") {
    if (opcode.flags != 0) opcode.refuse();
    const bool is_not = opcode.is_predicate && opcode.verb == "not";
    emit(opcode, is_not ? std::string_view("cnot") : opcode.name, type, out, inputs);
  } else if (!is_half(type)) {
    emit(opcode, opcode.name, type, out, inputs);
  } else {
    if ((opcode.flags & ~flag::saturate) != 0) opcode.refuse();
    Offsets widened;
    for (const Offset narrow : inputs)
      convert(opcode, Type::f64, type, widened.emplace_back(layout_.temporary()), narrow, 0);
    if (opcode.name.starts_with("setp")) return scalar(opcode, Type::f64, out, widened);
    const Offset wide = layout_.temporary();
    scalar(opcode, Type::f64, wide, widened);
    convert(opcode, type, Type::f64, out, wide, 0);
  }
}

/// `setp` in its long forms, and `set`, which gives a number in place of a predicate.
void Emitter::compare(Opcode opcode, const Offsets& outs, Offsets inputs) {
  std::string_view logic;
  for (const std::string_view each : {"and", "or", "xor"}) {
    if (opcode.take(each)) logic = each;
  }
  const bool gives_number = opcode.verb == "set";
  if (inputs.size() != (logic.empty() ? 2 : 3) ||
      (opcode.is_pair && (gives_number || outs.size() != 2)))
    opcode.refuse();
  if (gives_number) opcode.name.insert(3, "p");
  const Offset third = inputs.back();
  inputs.resize(2);

  Offsets results;
  for (std::size_t i = 0; i < outs.size(); ++i) {
    const Offset holds = layout_.temporary();
    scalar(opcode, opcode.type(gives_number ? 1 : 0), holds,
           opcode.is_pair ? lane(inputs, static_cast<Offset>(i)) : inputs);
    results.push_back(i == 1 && !opcode.is_pair ? negation(holds) : holds);
    if (!logic.empty()) results.back() = integer(logic, Type::u8, {results.back(), third});
  }
  if (gives_number && is_float(opcode.type()))
    return convert(opcode, opcode.type(), Type::u8, outs[0], results[0], 0);
  if (gives_number) results[0] = integer("neg", Type::s32, {results[0]});
  for (std::size_t i = 0; i < outs.size(); ++i) move(outs[i], results[i]);
}

void Emitter::compute(const Opcode& opcode, const Offsets& outs, const Offsets& inputs) {
  if (opcode.verb == "set" || (opcode.verb == "setp" && (outs.size() > 1 || inputs.size() > 2))) {
    return compare(opcode, outs, inputs);
  }
  const bool is_conversion = opcode.verb == "cvt";
  if (is_conversion && outs.size() == 1 && opcode.name == "cvt.pack")
    return move(outs[0], packed(opcode, inputs));
  if (outs.size() != 1 ||
      (is_conversion && (opcode.name != "cvt" || inputs.size() != (opcode.is_pair ? 2 : 1))))
    opcode.refuse();
  if (!opcode.is_pair) {
    if (is_conversion)
      return convert(opcode, opcode.type(0), opcode.type(1), outs[0], inputs[0], opcode.flags);
    return scalar(opcode, opcode.type(), outs[0], inputs);
  }
  const Offsets halves{layout_.temporary(), layout_.temporary()};
  for (const Offset i : {0, 1}) {
    if (is_conversion) {
      convert(opcode, opcode.type(0), opcode.type(1), halves[i], inputs[1 - i], opcode.flags);
    } else {
      scalar(opcode, opcode.type(), halves[i], lane(inputs, i));
    }
  }
  pack(outs[0], halves, 2);
}

}  // namespace cubinet::detail::ir

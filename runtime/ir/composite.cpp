// PTX's rarer scalar instructions, each as several of the IR's.
#include "runtime/base/text.hpp"
#include "runtime/ir/emitter.hpp"

namespace cubinet::detail::ir {
namespace {

/// For each mode of `prmt`, the plain selectors that the low two bits of its last operand choose.
constexpr auto permutation_modes = std::to_array<std::pair<std::string_view, std::int64_t>>({
    {"prmt.f4e", 0x6543'5432'4321'3210},
    {"prmt.b4e", 0x0123'7012'6701'5670},
    {"prmt.rc8", 0x3333'2222'1111'0000},
    {"prmt.ecl", 0x3333'3222'3211'3210},
    {"prmt.ecr", 0x3210'2210'1110'0000},
    {"prmt.rc16", 0x3232'1010'3232'1010},
});

bool has_sign(Type type) { return type >= Type::s8 && type <= Type::s64; }

}  // namespace

Offset Emitter::part(Type type, Offset place) {
  const Offset out = layout_.temporary();
  get(type, out, place);
  return out;
}

Offset Emitter::clamped(Offset wide, std::int64_t least, std::int64_t most) {
  return integer("min", Type::s64,
                 {integer("max", Type::s64, {wide, number(least)}), number(most)});
}

Offset Emitter::dot_product(const Opcode& opcode, const Offsets& inputs) {
  const Offset width = opcode.verb == "dp4a" ? 1 : 2;
  const Type left = has_sign(opcode.type(0)) ? (width == 1 ? Type::s8 : Type::s16)
                                             : (width == 1 ? Type::u8 : Type::u16);
  const Type right = has_sign(opcode.type(1)) ? Type::s8 : Type::u8;
  const Offset first = opcode.name == "dp2a.hi" ? 2 : 0;
  Offset sum = inputs[2];
  for (Offset i = 0; i < 4 / width; ++i) {
    sum = integer("mad.lo", Type::u32,
                  {part(left, inputs[0] + i * width), part(right, inputs[1] + first + i), sum});
  }
  return sum;
}

/// `lop3`: each bit of the table stands for one combination of the three inputs' bits.
Offset Emitter::look_up(const Offsets& inputs) {
  Offset result = number(0);
  for (int row = 0; row < 8; ++row) {
    Offset term = integer("bfe", Type::s32, {inputs[3], number(row), number(1)});
    for (int i = 0; i < 3; ++i) {
      const bool is_set = (row >> (2 - i) & 1) != 0;
      term = integer("and", Type::u32,
                     {term, is_set ? inputs[i] : integer("not", Type::u32, {inputs[i]})});
    }
    result = integer("or", Type::u32, {result, term});
  }
  return result;
}

/// `fns`. A search downwards is one upwards in the reversed mask.
Offset Emitter::nth_set_bit(const Offsets& inputs) {
  const auto choose = [&](Offset test, Offset yes, Offset no) {
    return integer("selp", Type::u32, {yes, no, test});
  };
  const Offset is_down = integer("setp.lt", Type::s32, {inputs[2], number(0)});
  const auto turned = [&](Offset bit) {
    return choose(is_down, integer("sub", Type::u32, {number(31), bit}), bit);
  };
  const Offset mask = choose(is_down, integer("brev", Type::u32, {inputs[0]}), inputs[0]);
  const Offset base = turned(inputs[1]);
  const Offset count = integer("abs", Type::s32, {inputs[2]});
  const Offset only_base = integer("setp.eq", Type::u32, {count, number(0)});
  const Offset wanted = choose(only_base, number(1), count);
  Offset found = number(-1);
  for (int length = 32; length > 0; --length) {
    const Offset taken = choose(only_base, number(1), number(length));
    const Offset ones =
        integer("popc", Type::u32, {integer("bfe", Type::u32, {mask, base, taken})});
    const Offset last = integer("add", Type::u32, {base, number(length - 1)});
    found = choose(integer("setp.eq", Type::u32, {ones, wanted}), turned(last), found);
  }
  return found;
}

/// `cvt.pack.sat`, to bytes or to halves.
Offset Emitter::packed(const Opcode& opcode, const Offsets& inputs) {
  const auto bits = static_cast<std::int64_t>(8 * size_of(opcode.type()));
  if (inputs.size() != (bits == 8 ? 3 : 2) || bits > 16) opcode.refuse();
  const std::int64_t least = has_sign(opcode.type()) ? -(std::int64_t{1} << (bits - 1)) : 0;
  Offset result = bits == 8 ? inputs[2] : number(0);
  for (const Offset each : {inputs[0], inputs[1]}) {
    const Offset narrow =
        clamped(part(Type::s32, each), least, least + (std::int64_t{1} << bits) - 1);
    result = integer(
        "bfi", Type::u32,
        {narrow, integer("shl", Type::u32, {result, number(bits)}), number(0), number(bits)});
  }
  return result;
}

std::optional<Offset> Emitter::composite_of_reals(const Opcode& opcode, Type type,
                                                  const Offsets& inputs) {
  const auto step = [&](const Opcode& which, const Offsets& operands) {
    const Offset out = layout_.temporary();
    scalar(which, type, out, operands);
    return out;
  };
  const bool is_extreme = opcode.verb == "min" || opcode.verb == "max";
  Opcode plain = opcode;
  if (plain.take("relu")) return step(Opcode("max.NaN"), {step(plain, inputs), number(0)});
  if (is_extreme && plain.take("abs")) {
    const bool keeps_sign = plain.take("xorsign");
    Offsets sizes;
    for (const Offset each : inputs) sizes.push_back(step(Opcode("abs"), {each}));
    const Offset chosen = step(plain, sizes);
    if (!keeps_sign || inputs.size() != 2) return chosen;
    const Offset signs = integer("xor", Type::u64, {inputs[0], inputs[1]});
    const Offset sign =
        integer("shl", Type::u64, {number(1), number(8 * static_cast<int>(size_of(type)) - 1)});
    return integer("or", Type::u64, {chosen, integer("and", Type::u64, {signs, sign})});
  }
  if (is_extreme && inputs.size() == 3)
    return step(opcode, {step(opcode, {inputs[0], inputs[1]}), inputs[2]});
  if (is_one_of(opcode.name, {"testp.normal", "testp.subnormal"}) && inputs.size() == 1) {
    const Offset least =
        layout_.constant(type == Type::f32 ? std::uint64_t{1} << 23U : std::uint64_t{1} << 52U);
    const Offset size = step(Opcode("abs"), inputs);
    const Offset is_tiny = integer(
        "and", Type::u8,
        {step(Opcode("setp.lt"), {size, least}), step(Opcode("setp.gt"), {size, number(0)})});
    // PTX counts a zero as normal.
    if (opcode.name == "testp.subnormal") return is_tiny;
    return integer("and", Type::u8, {negation(is_tiny), step(Opcode("testp.finite"), inputs)});
  }
  return std::nullopt;
}

std::optional<Offset> Emitter::composite(const Opcode& opcode, Type type, const Offsets& inputs) {
  const std::string_view verb = opcode.verb;
  const std::size_t count = inputs.size();
  if (verb == "slct" && count == 3) {
    const Offset test = layout_.temporary();
    emit(opcode, "setp.ge", opcode.type(1), test, {inputs[2], number(0)});
    return integer("selp", Type::u64, {inputs[0], inputs[1], test});
  }
  if (is_float(type)) return composite_of_reals(opcode, type, inputs);
  if (is_one_of(opcode.name, {"dp4a", "dp2a.lo", "dp2a.hi"}) && count == 3)
    return dot_product(opcode, inputs);
  if (opcode.name == "lop3" && count == 4) return look_up(inputs);
  if (opcode.name == "fns" && count == 3) return nth_set_bit(inputs);
  if (is_one_of(opcode.name, {"min.relu", "max.relu"}))
    return integer("max", type, {integer(verb, type, inputs), number(0)});
  for (const auto& [mode, selectors] : permutation_modes) {
    if (opcode.name != mode || count != 3) continue;
    const Offset choice =
        integer("shl", Type::u32, {integer("and", Type::u32, {inputs[2], number(3)}), number(4)});
    return integer("prmt", type,
                   {inputs[0], inputs[1], integer("shr", Type::u64, {number(selectors), choice})});
  }

  const bool saturates = opcode.flags == flag::saturate && type == Type::s32;
  const auto finished = [&](Offset wide) {
    return saturates ? clamped(wide, INT32_MIN, INT32_MAX) : wide;
  };
  if (saturates && is_one_of(opcode.name, {"add", "sub"}) && count == 2)
    return finished(integer(verb, Type::s64, {part(type, inputs[0]), part(type, inputs[1])}));
  Offset product = 0;
  if (saturates && opcode.name == "mad.hi" && count == 3) {
    product = integer("mul.hi", type, {inputs[0], inputs[1]});
  } else if (is_one_of(verb, {"mul24", "mad24"}) && count == (verb == "mul24" ? 2 : 3)) {
    const auto low_bits = [&](Offset each) {
      return integer("bfe", type, {each, number(0), number(24)});
    };
    product = integer("mul.wide", type, {low_bits(inputs[0]), low_bits(inputs[1])});
    if (opcode.name.ends_with(".hi")) product = integer("shr", Type::s64, {product, number(16)});
    if (count == 2) return product;
  } else {
    return std::nullopt;
  }
  return finished(integer("add", Type::s64, {part(type, product), part(type, inputs[2])}));
}

}  // namespace cubinet::detail::ir

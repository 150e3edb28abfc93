#include "runtime/ir/opcodes.hpp"

#include <algorithm>
#include <array>

namespace cubinet::detail::ir {
namespace {

constexpr auto op_table = std::to_array<OpInfo>({
    {Op::jump, "jump", "j", Domain::none},
    {Op::jump_if, "jump.if", "jr", Domain::none},
    {Op::jump_unless, "jump.unless", "jr", Domain::none},
    {Op::jump_by_index, "jump.index", "-rn", Domain::none},
    {Op::call, "call", "-n", Domain::none},
    {Op::call_pointer, "call.pointer", "-nr", Domain::none},
    {Op::leave, "leave", "", Domain::none},
    {Op::trap, "trap", "", Domain::none},
    {Op::address, "address", "wp", Domain::none},
    {Op::clear, "clear", "pn", Domain::none},
    {Op::get, "get", "wp", Domain::any},
    {Op::put, "put", "pr", Domain::any},
    {Op::load, "load", "wrn", Domain::any},
    {Op::store, "store", "-rnr", Domain::any},
    {Op::convert, "convert", "wr", Domain::any},
    {Op::select, "selp", "wrrr", Domain::any},
    {Op::add, "add", "wrr", Domain::number},
    {Op::subtract, "sub", "wrr", Domain::number},
    {Op::divide, "div", "wrr", Domain::number},
    {Op::negate, "neg", "wr", Domain::number},
    {Op::absolute, "abs", "wr", Domain::number},
    {Op::least, "min", "wrr", Domain::number},
    {Op::most, "max", "wrr", Domain::number},
    {Op::equal, "setp.eq", "wrr", Domain::number},
    {Op::unequal, "setp.ne", "wrr", Domain::number},
    {Op::less, "setp.lt", "wrr", Domain::number},
    {Op::less_or_equal, "setp.le", "wrr", Domain::number},
    {Op::greater, "setp.gt", "wrr", Domain::number},
    {Op::greater_or_equal, "setp.ge", "wrr", Domain::number},
    {Op::multiply_low, "mul.lo", "wrr", Domain::integer},
    {Op::multiply_high, "mul.hi", "wrr", Domain::integer},
    {Op::multiply_wide, "mul.wide", "wrr", Domain::integer},
    {Op::multiply_add_low, "mad.lo", "wrrr", Domain::integer},
    {Op::multiply_add_high, "mad.hi", "wrrr", Domain::integer},
    {Op::multiply_add_wide, "mad.wide", "wrrr", Domain::integer},
    {Op::remainder, "rem", "wrr", Domain::integer},
    {Op::add_distance, "sad", "wrrr", Domain::integer},
    {Op::bit_and, "and", "wrr", Domain::integer},
    {Op::bit_or, "or", "wrr", Domain::integer},
    {Op::bit_xor, "xor", "wrr", Domain::integer},
    {Op::bit_not, "not", "wr", Domain::integer},
    {Op::is_zero, "cnot", "wr", Domain::integer},
    {Op::shift_left, "shl", "wrr", Domain::integer},
    {Op::shift_right, "shr", "wrr", Domain::integer},
    {Op::funnel_left_wrap, "shf.l.wrap", "wrrr", Domain::integer},
    {Op::funnel_left_clamp, "shf.l.clamp", "wrrr", Domain::integer},
    {Op::funnel_right_wrap, "shf.r.wrap", "wrrr", Domain::integer},
    {Op::funnel_right_clamp, "shf.r.clamp", "wrrr", Domain::integer},
    {Op::count_ones, "popc", "wr", Domain::integer},
    {Op::count_leading_zeros, "clz", "wr", Domain::integer},
    {Op::top_bit, "bfind", "wr", Domain::integer},
    {Op::top_bit_shift, "bfind.shiftamt", "wr", Domain::integer},
    {Op::reverse_bits, "brev", "wr", Domain::integer},
    {Op::extract_field, "bfe", "wrrr", Domain::integer},
    {Op::insert_field, "bfi", "wrrrr", Domain::integer},
    {Op::extend_clamp, "szext.clamp", "wrr", Domain::integer},
    {Op::extend_wrap, "szext.wrap", "wrr", Domain::integer},
    {Op::mask_clamp, "bmsk.clamp", "wrr", Domain::integer},
    {Op::mask_wrap, "bmsk.wrap", "wrr", Domain::integer},
    {Op::permute, "prmt", "wrrr", Domain::integer},
    {Op::add_out, "add.cc", "wrr-w", Domain::wide_integer},
    {Op::add_in, "addc", "wrr-w", Domain::wide_integer},
    {Op::add_in_out, "addc.cc", "wrr-w", Domain::wide_integer},
    {Op::subtract_out, "sub.cc", "wrr-w", Domain::wide_integer},
    {Op::subtract_in, "subc", "wrr-w", Domain::wide_integer},
    {Op::subtract_in_out, "subc.cc", "wrr-w", Domain::wide_integer},
    {Op::multiply_add_low_out, "mad.lo.cc", "wrrrw", Domain::wide_integer},
    {Op::multiply_add_low_in, "madc.lo", "wrrrw", Domain::wide_integer},
    {Op::multiply_add_low_in_out, "madc.lo.cc", "wrrrw", Domain::wide_integer},
    {Op::multiply_add_high_out, "mad.hi.cc", "wrrrw", Domain::wide_integer},
    {Op::multiply_add_high_in, "madc.hi", "wrrrw", Domain::wide_integer},
    {Op::multiply_add_high_in_out, "madc.hi.cc", "wrrrw", Domain::wide_integer},
    {Op::multiply, "mul", "wrr", Domain::real},
    {Op::multiply_add, "fma", "wrrr", Domain::real},
    {Op::least_or_nan, "min.NaN", "wrr", Domain::real},
    {Op::most_or_nan, "max.NaN", "wrr", Domain::real},
    {Op::copy_sign, "copysign", "wrr", Domain::real},
    {Op::reciprocal, "rcp", "wr", Domain::real},
    {Op::root, "sqrt", "wr", Domain::real},
    {Op::reciprocal_root, "rsqrt", "wr", Domain::real},
    {Op::power_of_two, "ex2", "wr", Domain::real},
    {Op::logarithm, "lg2", "wr", Domain::real},
    {Op::sine, "sin", "wr", Domain::real},
    {Op::cosine, "cos", "wr", Domain::real},
    {Op::hyperbolic_tangent, "tanh", "wr", Domain::real},
    {Op::is_finite, "testp.finite", "wr", Domain::real},
    {Op::is_infinite, "testp.infinite", "wr", Domain::real},
    {Op::is_number, "testp.number", "wr", Domain::real},
    {Op::is_nan, "testp.notanumber", "wr", Domain::real},
    {Op::ordered, "setp.num", "wrr", Domain::real},
    {Op::unordered, "setp.nan", "wrr", Domain::real},
    {Op::equal_or_nan, "setp.equ", "wrr", Domain::real},
    {Op::unequal_or_nan, "setp.neu", "wrr", Domain::real},
    {Op::less_or_nan, "setp.ltu", "wrr", Domain::real},
    {Op::less_or_equal_or_nan, "setp.leu", "wrr", Domain::real},
    {Op::greater_or_nan, "setp.gtu", "wrr", Domain::real},
    {Op::greater_or_equal_or_nan, "setp.geu", "wrr", Domain::real},
});
static_assert(std::ranges::all_of(op_table,
                                  [](const OpInfo& row) {
                                    return &row - op_table.data() == static_cast<int>(row.op);
                                  }),
              "the rows must be in the order of the opcodes");

constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"setp.lo", "setp.lt"},
    {"setp.ls", "setp.le"},
    {"setp.hi", "setp.gt"},
    {"setp.hs", "setp.ge"},
    {"mad", "fma"},
});

}  // namespace

std::string_view name_of(Type type) {
  constexpr auto names = std::to_array<std::string_view>(
      {"u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64", "f32", "f64", "f16", "bf16"});
  return names.at(static_cast<std::size_t>(type));
}

bool OpInfo::takes(Type type) const {
  switch (domain) {
    case Domain::number: return !is_half(type);
    case Domain::integer: return !is_float(type);
    case Domain::wide_integer: return !is_float(type) && size_of(type) >= 4;
    case Domain::real: return is_float(type) && !is_half(type);
    default: return type <= Type::bf16;
  }
}

const OpInfo* describe(Op op) {
  const auto index = static_cast<std::size_t>(op);
  return index < op_table.size() ? &op_table[index] : nullptr;
}

const OpInfo* find_computation(std::string_view name, Type type) {
  for (const auto& [synonym, usual] : synonyms) {
    if (name == synonym) name = usual;
  }
  for (const OpInfo& row : op_table) {
    if (row.op >= Op::select && row.name == name && row.takes(type)) return &row;
  }
  return nullptr;
}

}  // namespace cubinet::detail::ir

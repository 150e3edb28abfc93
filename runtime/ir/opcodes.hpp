// The IR's instructions. They follow PTX's, whose manual gives each one's meaning in full.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cubinet::detail::ir {

/// PTX's `b` types count as unsigned, and a predicate is a `u8` that is 0 or 1.
enum class Type : std::uint8_t { u8, u16, u32, u64, s8, s16, s32, s64, f32, f64, f16, bf16 };

constexpr bool is_float(Type type) { return type >= Type::f32; }
constexpr bool is_half(Type type) { return type >= Type::f16; }
constexpr std::size_t size_of(Type type) {
  if (is_half(type)) return 2;
  return is_float(type) ? (type == Type::f32 ? 4 : 8)
                        : std::size_t{1} << (static_cast<unsigned>(type) % 4);
}
std::string_view name_of(Type type);

/// How a real result is rounded. With none of these, it is to the nearest.
namespace flag {
inline constexpr std::uint8_t toward_zero = 1;
inline constexpr std::uint8_t downward = 2;
inline constexpr std::uint8_t upward = 3;
inline constexpr std::uint8_t rounding = 3;  ///< the mask of those three
inline constexpr std::uint8_t to_integer = 4;
inline constexpr std::uint8_t flush_subnormals = 8;
inline constexpr std::uint8_t saturate = 16;
}  // namespace flag

/// Each comment gives what goes to `out`, or else what happens.
enum class Op : std::uint8_t {
  jump,           ///< go `out` instructions on
  jump_if,        ///< the same, if `a`
  jump_unless,    ///< the same, unless `a`
  jump_by_index,  ///< skip `a` of the `b` jumps that follow
  call,           ///< make the function's call number `a`
  call_pointer,   ///< the same, of the function whose address is `b`
  leave,          ///< return
  trap,           ///< fault

  address,  ///< the address of the place `a`
  clear,    ///< zero `a` bytes at the place `out`
  get,      ///< what is at the place `a`
  put,      ///< `a`, into the place `out`, and no wider than its type
  load,     ///< what is at the address `a + b`
  store,    ///< write `c` to the address `a + b`
  convert,  ///< `a`, whose type is `from`
  select,   ///< `c ? a : b`

  add,       ///< `a + b`; all arithmetic on integers wraps
  subtract,  ///< `a - b`
  divide,    ///< `a / b`
  negate,    ///< `-a`
  absolute,  ///< `|a|`
  least,     ///< `min(a, b)`, ignoring a NaN
  most,      ///< `max(a, b)`, ignoring a NaN

  equal,             ///< `a == b`; these six are false for a NaN
  unequal,           ///< `a != b`
  less,              ///< `a < b`
  less_or_equal,     ///< `a <= b`
  greater,           ///< `a > b`
  greater_or_equal,  ///< `a >= b`

  multiply_low,       ///< the low half of `a * b`
  multiply_high,      ///< its high half
  multiply_wide,      ///< all of it
  multiply_add_low,   ///< the low half of `a * b`, plus `c`
  multiply_add_high,  ///< its high half, plus `c`
  multiply_add_wide,  ///< all of it, plus `c`
  remainder,          ///< `a % b`
  add_distance,       ///< `|a - b| + c`

  bit_and,              ///< `a & b`
  bit_or,               ///< `a | b`
  bit_xor,              ///< `a ^ b`
  bit_not,              ///< `~a`
  is_zero,              ///< `!a`
  shift_left,           ///< `a << b`, for any `b`
  shift_right,          ///< `a >> b`, for any `b`
  funnel_left_wrap,     ///< the high half of `b:a << c % 32`
  funnel_left_clamp,    ///< the high half of `b:a << min(c, 32)`
  funnel_right_wrap,    ///< the low half of `b:a >> c % 32`
  funnel_right_clamp,   ///< the low half of `b:a >> min(c, 32)`
  count_ones,           ///< in `a`
  count_leading_zeros,  ///< in `a`
  top_bit,              ///< the number of the highest bit of `a` that is not a sign, or -1
  top_bit_shift,        ///< the same, counted from the top
  reverse_bits,         ///< of `a`
  extract_field,        ///< `c` bits of `a`, from bit `b` up
  insert_field,         ///< `b`, with `d` bits of `a` from bit `c` up
  extend_clamp,         ///< the low `b` bits of `a`, extended
  extend_wrap,          ///< the same for `b % 32`
  mask_clamp,           ///< `b` ones, from bit `a` up
  mask_wrap,            ///< the same for `a % 32` and `b % 32`
  permute,              ///< the four bytes of `b:a` that `c` names

  // In these twelve, `d` is the carry. One that is `in` adds it, and one that is `out` sets it.
  add_out,
  add_in,
  add_in_out,
  subtract_out,
  subtract_in,
  subtract_in_out,
  multiply_add_low_out,
  multiply_add_low_in,
  multiply_add_low_in_out,
  multiply_add_high_out,
  multiply_add_high_in,
  multiply_add_high_in_out,

  multiply,            ///< `a * b`; from here on, all are for reals
  multiply_add,        ///< `a * b + c`, rounded once
  least_or_nan,        ///< `min(a, b)`, or a NaN if either is
  most_or_nan,         ///< `max(a, b)`, or a NaN if either is
  copy_sign,           ///< `b` with the sign of `a`
  reciprocal,          ///< `1 / a`
  root,                ///< `sqrt(a)`
  reciprocal_root,     ///< `1 / sqrt(a)`
  power_of_two,        ///< `exp2(a)`
  logarithm,           ///< `log2(a)`
  sine,                ///< `sin(a)`
  cosine,              ///< `cos(a)`
  hyperbolic_tangent,  ///< `tanh(a)`
  is_finite,           ///< of `a`
  is_infinite,         ///< of `a`
  is_number,           ///< of `a`
  is_nan,              ///< of `a`
  ordered,             ///< whether neither `a` nor `b` is a NaN
  unordered,           ///< whether either is

  // As the six comparisons above, but true for a NaN.
  equal_or_nan,
  unequal_or_nan,
  less_or_nan,
  less_or_equal_or_nan,
  greater_or_nan,
  greater_or_equal_or_nan,
};

/// The types that an opcode takes. Only `convert` and the moves take a half.
enum class Domain : std::uint8_t { none, any, number, integer, wide_integer, real };

struct OpInfo {
  Op op;
  std::string_view name;  ///< PTX's, where it has one
  /// A letter for each of `out`, `a`, `b`, `c` and `d`: a register that is `w`ritten or `r`ead, a
  /// `p`lace in the frame, a `n`umber, a `j`ump's distance, or `-` for nothing.
  std::string_view operands;
  Domain domain;

  [[nodiscard]] bool takes(Type type) const;
};

/// Null for a number that is no opcode.
const OpInfo* describe(Op op);

/// The opcode that computes as PTX's instruction does. `name` has its modifiers, except for types
/// and flags: `mul.wide` or `setp.lt`.
const OpInfo* find_computation(std::string_view name, Type type);

}  // namespace cubinet::detail::ir

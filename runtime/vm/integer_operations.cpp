#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

#include "runtime/vm/operations.hpp"

namespace cubinet::detail::vm {
namespace {

using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr U64 low_bits(U64 count) { return count >= 64 ? ~U64{0} : (U64{1} << count) - 1; }

U64 unsigned_high_product(U64 a, U64 b) {
  const U64 mask = low_bits(32);
  const U64 middle = (a >> 32U) * (b & mask) + ((a & mask) * (b & mask) >> 32U);
  return (a >> 32U) * (b >> 32U) + (middle >> 32U) +
         (((a & mask) * (b >> 32U) + (middle & mask)) >> 32U);
}

/// Arithmetic is done in 64 unsigned bits, where overflow is defined, and then truncated.
template <class T>
struct Integer {
  using Unsigned = std::make_unsigned_t<T>;
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, U64>;
  static constexpr U32 width = sizeof(T) * 8;

  static U64 wide(T a) { return static_cast<U64>(static_cast<Wide>(a)); }
  static bool negative(T a) { return std::is_signed_v<T> && wide(a) >> 63U != 0; }

  template <class Combine>
  static T wrapping(T a, T b) {
    return static_cast<T>(Combine{}(wide(a), wide(b)));
  }
  template <class Compare>
  static bool compare(T a, T b) {
    return Compare{}(a, b);
  }

  static T high_product(T a, T b) {
    if constexpr (width < 64) return static_cast<T>(wide(a) * wide(b) >> width);
    return static_cast<T>(unsigned_high_product(wide(a), wide(b)) - (negative(a) ? wide(b) : 0) -
                          (negative(b) ? wide(a) : 0));
  }
  static U64 wide_product(T a, T b) { return wide(a) * wide(b); }
  static T low_sum(T a, T b, T c) { return static_cast<T>(wide(a) * wide(b) + wide(c)); }
  static T high_sum(T a, T b, T c) { return static_cast<T>(wide(high_product(a, b)) + wide(c)); }
  static U64 wide_sum(T a, T b, U64 c) { return wide(a) * wide(b) + c; }

  static T quotient(T a, T b) {
    if (b == 0)
      throw Crash("integer division by zero in an extension's host code", "ZeroDivisionError");
    return negative(b) && b == static_cast<T>(-1) ? negated(a) : static_cast<T>(a / b);
  }
  static T remainder(T a, T b) { return static_cast<T>(wide(a) - wide(quotient(a, b)) * wide(b)); }
  static T negated(T a) { return static_cast<T>(0 - wide(a)); }
  static T absolute(T a) { return negative(a) ? negated(a) : a; }
  static T least(T a, T b) { return std::min(a, b); }
  static T most(T a, T b) { return std::max(a, b); }
  static T distance_sum(T a, T b, T c) {
    return static_cast<T>(wide(most(a, b)) - wide(least(a, b)) + wide(c));
  }
  static T inverted(T a) { return static_cast<T>(~wide(a)); }
  static bool is_zero(T a) { return a == 0; }

  static T shift_left(T a, U32 count) {
    return count >= width ? 0 : static_cast<T>(wide(a) << count);
  }
  static T shift_right(T a, U32 count) {
    return count >= width ? static_cast<T>(negative(a) ? -1 : 0) : static_cast<T>(a >> count);
  }
  template <bool Left, bool Clamp>
  static U32 funnel(U32 low, U32 high, U32 count) {
    count = Clamp ? std::min(count, 32U) : count & 31U;
    const U64 both = U64{high} << 32U | low;
    return static_cast<U32>(Left ? both << count >> 32U : both >> count);
  }

  static int ones(Unsigned a) { return std::popcount(a); }
  static int leading_zeros(Unsigned a) { return std::countl_zero(a); }
  static int top_bit(T a) {
    return static_cast<int>(width) - 1 - leading_zeros(negative(a) ? inverted(a) : a);
  }
  static int top_bit_shift(T a) {
    return top_bit(a) < 0 ? -1 : static_cast<int>(width) - 1 - top_bit(a);
  }
  static T reversed(T a) {
    U64 result = 0;
    for (U32 bit = 0; bit < width; ++bit) result = result << 1U | (wide(a) >> bit & 1U);
    return static_cast<T>(result);
  }
  static T extended(T a, U32 length) {
    if (length == 0) return 0;
    return length >= width ? a : shift_right(shift_left(a, width - length), width - length);
  }
  static T extended_wrapping(T a, U32 length) { return extended(a, length & 31U); }
  static T field(T a, std::uint8_t start, std::uint8_t length) {
    return extended(shift_right(a, start), length);
  }
  static T with_field(T bits, T a, std::uint8_t start, std::uint8_t length) {
    const U64 mask = start >= width ? 0 : low_bits(length) << start;
    return static_cast<T>((wide(a) & ~mask) | (wide(shift_left(bits, start)) & mask));
  }
  static T mask(U32 start, U32 length) {
    return shift_left(static_cast<T>(low_bits(length)), start);
  }
  static T mask_wrapping(U32 start, U32 length) { return mask(start & 31U, length & 31U); }
  static U32 permuted(U32 low, U32 high, U32 selectors) {
    U32 result = 0;
    for (U32 i = 0; i < 4; ++i, selectors >>= 4U) {
      const U32 byte = static_cast<U32>((U64{high} << 32U | low) >> (selectors & 7U) * 8) & 0xffU;
      result |= ((selectors & 8U) != 0 ? (byte >> 7U) * 0xffU : byte) << i * 8;
    }
    return result;
  }

  /// `a + b`, `a - b` or a half of `a * b` plus `c`, with a carry in, out or both.
  enum class Step : std::uint8_t { add, subtract, low, high };
  template <Step Kind, bool In, bool Out>
  static const Instruction* carrying(const Instruction* self, Frame frame) {
    auto a = read<Unsigned>(frame, self->a);
    auto b = read<Unsigned>(frame, self->b);
    if (Kind == Step::low || Kind == Step::high) {
      a = Kind == Step::low ? wrapping<std::multiplies<>>(a, b) : high_product(a, b);
      b = read<Unsigned>(frame, self->c);
    }
    // As on the GPU, a subtraction adds the complement, so its flag is set when it did not borrow.
    // NVRTC's 128-bit division reads that flag with `addc`.
    if (Kind == Step::subtract) b = ~b;
    const bool carry = In ? read<bool>(frame, self->d) : Kind == Step::subtract;
    const auto result = static_cast<Unsigned>(a + b + carry);
    const bool carried = result < a || (carry && result == a);
    set_register(frame, self->out, result);
    if (Out) set_register(frame, self->d, carried);
    return self + 1;
  }
};

template <class T>
Handler carry_handler(Op op) {
  using I = Integer<T>;
  using Step = typename I::Step;
  switch (op) {
    case Op::add_out: return I::template carrying<Step::add, false, true>;
    case Op::add_in: return I::template carrying<Step::add, true, false>;
    case Op::add_in_out: return I::template carrying<Step::add, true, true>;
    case Op::subtract_out: return I::template carrying<Step::subtract, false, true>;
    case Op::subtract_in: return I::template carrying<Step::subtract, true, false>;
    case Op::subtract_in_out: return I::template carrying<Step::subtract, true, true>;
    case Op::multiply_add_low_out: return I::template carrying<Step::low, false, true>;
    case Op::multiply_add_low_in: return I::template carrying<Step::low, true, false>;
    case Op::multiply_add_low_in_out: return I::template carrying<Step::low, true, true>;
    case Op::multiply_add_high_out: return I::template carrying<Step::high, false, true>;
    case Op::multiply_add_high_in: return I::template carrying<Step::high, true, false>;
    case Op::multiply_add_high_in_out: return I::template carrying<Step::high, true, true>;
    default: return nullptr;
  }
}

template <class T>
Handler plain_handler(Op op) {
  using I = Integer<T>;
  switch (op) {
    case Op::add: return apply<I::template wrapping<std::plus<>>>;
    case Op::subtract: return apply<I::template wrapping<std::minus<>>>;
    case Op::multiply_low: return apply<I::template wrapping<std::multiplies<>>>;
    case Op::bit_and: return apply<I::template wrapping<std::bit_and<>>>;
    case Op::bit_or: return apply<I::template wrapping<std::bit_or<>>>;
    case Op::bit_xor: return apply<I::template wrapping<std::bit_xor<>>>;
    case Op::multiply_high: return apply<I::high_product>;
    case Op::multiply_wide: return apply<I::wide_product>;
    case Op::multiply_add_low: return apply<I::low_sum>;
    case Op::multiply_add_high: return apply<I::high_sum>;
    case Op::multiply_add_wide: return apply<I::wide_sum>;
    case Op::divide: return apply<I::quotient>;
    case Op::remainder: return apply<I::remainder>;
    case Op::negate: return apply<I::negated>;
    case Op::absolute: return apply<I::absolute>;
    case Op::least: return apply<I::least>;
    case Op::most: return apply<I::most>;
    case Op::add_distance: return apply<I::distance_sum>;
    case Op::bit_not: return apply<I::inverted>;
    case Op::is_zero: return apply<I::is_zero>;
    case Op::shift_left: return apply<I::shift_left>;
    case Op::shift_right: return apply<I::shift_right>;
    case Op::funnel_left_wrap: return apply<I::template funnel<true, false>>;
    case Op::funnel_left_clamp: return apply<I::template funnel<true, true>>;
    case Op::funnel_right_wrap: return apply<I::template funnel<false, false>>;
    case Op::funnel_right_clamp: return apply<I::template funnel<false, true>>;
    case Op::count_ones: return apply<I::ones>;
    case Op::count_leading_zeros: return apply<I::leading_zeros>;
    case Op::top_bit: return apply<I::top_bit>;
    case Op::top_bit_shift: return apply<I::top_bit_shift>;
    case Op::reverse_bits: return apply<I::reversed>;
    case Op::extract_field: return apply<I::field>;
    case Op::insert_field: return apply<I::with_field>;
    case Op::extend_clamp: return apply<I::extended>;
    case Op::extend_wrap: return apply<I::extended_wrapping>;
    case Op::mask_clamp: return apply<I::mask>;
    case Op::mask_wrap: return apply<I::mask_wrapping>;
    case Op::permute: return apply<I::permuted>;
    case Op::equal: return apply<I::template compare<std::equal_to<>>>;
    case Op::unequal: return apply<I::template compare<std::not_equal_to<>>>;
    case Op::less: return apply<I::template compare<std::less<>>>;
    case Op::less_or_equal: return apply<I::template compare<std::less_equal<>>>;
    case Op::greater: return apply<I::template compare<std::greater<>>>;
    case Op::greater_or_equal: return apply<I::template compare<std::greater_equal<>>>;
    default:
      if constexpr (sizeof(T) >= 4) return carry_handler<T>(op);
      return nullptr;
  }
}

}  // namespace

Handler integer_handler(Op op, Type type) {
  // Nothing computes on bytes but predicates, whose registers hold 0 or 1 at any width.
  return with_integer_type(type, [&]<class T>(T) {
    return plain_handler<std::conditional_t<sizeof(T) == 1, std::uint16_t, T>>(op);
  });
}

}  // namespace cubinet::detail::vm

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <map>

#include "runtime/vm/operations.hpp"

namespace cubinet::detail::glue {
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
      throw Raised("integer division by zero in an extension's host code", "ZeroDivisionError");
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
  static T select(T a, T b, bool first) { return first ? a : b; }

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

using Table = std::map<std::string_view, Operation>;

template <auto Compute>
constexpr Operation of{apply<Compute>, inputs_of(Compute)};

template <class T>
Table operations() {
  using I = Integer<T>;
  return {
      {"add", of<I::template wrapping<std::plus<>>>},
      {"sub", of<I::template wrapping<std::minus<>>>},
      {"mul.lo", of<I::template wrapping<std::multiplies<>>>},
      {"and", of<I::template wrapping<std::bit_and<>>>},
      {"or", of<I::template wrapping<std::bit_or<>>>},
      {"xor", of<I::template wrapping<std::bit_xor<>>>},
      {"mul.hi", of<I::high_product>},
      {"mul.wide", of<I::wide_product>},
      {"mad.lo", of<I::low_sum>},
      {"mad.hi", of<I::high_sum>},
      {"mad.wide", of<I::wide_sum>},
      {"div", of<I::quotient>},
      {"rem", of<I::remainder>},
      {"neg", of<I::negated>},
      {"abs", of<I::absolute>},
      {"min", of<I::least>},
      {"max", of<I::most>},
      {"sad", of<I::distance_sum>},
      {"not", of<I::inverted>},
      {"cnot", of<I::is_zero>},
      {"selp", of<I::select>},
      {"shl", of<I::shift_left>},
      {"shr", of<I::shift_right>},
      {"shf.l.wrap", of<I::template funnel<true, false>>},
      {"shf.l.clamp", of<I::template funnel<true, true>>},
      {"shf.r.wrap", of<I::template funnel<false, false>>},
      {"shf.r.clamp", of<I::template funnel<false, true>>},
      {"popc", of<I::ones>},
      {"clz", of<I::leading_zeros>},
      {"bfind", of<I::top_bit>},
      {"bfind.shiftamt", of<I::top_bit_shift>},
      {"brev", of<I::reversed>},
      {"bfe", of<I::field>},
      {"bfi", of<I::with_field>},
      {"szext.clamp", of<I::extended>},
      {"szext.wrap", of<I::extended_wrapping>},
      {"bmsk.clamp", of<I::mask>},
      {"bmsk.wrap", of<I::mask_wrapping>},
      {"prmt", of<I::permuted>},
      {"setp.eq", of<I::template compare<std::equal_to<>>>},
      {"setp.ne", of<I::template compare<std::not_equal_to<>>>},
      {"setp.lt", of<I::template compare<std::less<>>>},
      {"setp.lo", of<I::template compare<std::less<>>>},
      {"setp.le", of<I::template compare<std::less_equal<>>>},
      {"setp.ls", of<I::template compare<std::less_equal<>>>},
      {"setp.gt", of<I::template compare<std::greater<>>>},
      {"setp.hi", of<I::template compare<std::greater<>>>},
      {"setp.ge", of<I::template compare<std::greater_equal<>>>},
      {"setp.hs", of<I::template compare<std::greater_equal<>>>},
  };
}

template <class T>
Table carry_operations() {
  using I = Integer<T>;
  using Step = typename I::Step;
  return {
      {"add.cc", {I::template carrying<Step::add, false, true>, 2}},
      {"addc", {I::template carrying<Step::add, true, false>, 2}},
      {"addc.cc", {I::template carrying<Step::add, true, true>, 2}},
      {"sub.cc", {I::template carrying<Step::subtract, false, true>, 2}},
      {"subc", {I::template carrying<Step::subtract, true, false>, 2}},
      {"subc.cc", {I::template carrying<Step::subtract, true, true>, 2}},
      {"mad.lo.cc", {I::template carrying<Step::low, false, true>, 3}},
      {"madc.lo", {I::template carrying<Step::low, true, false>, 3}},
      {"madc.lo.cc", {I::template carrying<Step::low, true, true>, 3}},
      {"mad.hi.cc", {I::template carrying<Step::high, false, true>, 3}},
      {"madc.hi", {I::template carrying<Step::high, true, false>, 3}},
      {"madc.hi.cc", {I::template carrying<Step::high, true, true>, 3}},
  };
}

template <Table (*Make)()>
Operation look_up(std::string_view name) {
  static const Table& table = *new Table(Make());
  const auto found = table.find(name);
  return found == table.end() ? Operation{} : found->second;
}

template <class T, bool InFrame>
const Instruction* load(const Instruction* self, Frame frame) {
  set_register(
      frame, self->out,
      InFrame ? read<T>(frame, self->a) : read<T>(read<std::byte*>(frame, self->a), self->b));
  return self + 1;
}

template <class T, bool InFrame>
const Instruction* store(const Instruction* self, Frame frame) {
  write(InFrame ? frame : read<std::byte*>(frame, self->a), InFrame ? self->a : self->b,
        read<T>(frame, self->out));
  return self + 1;
}

/// Moving a float is moving its bits.
Type as_bits(Type type) {
  return is_float(type) ? static_cast<Type>(std::countr_zero(size_of(type))) : type;
}

}  // namespace

Operation find_integer_operation(std::string_view name, Type type) {
  // Nothing computes on bytes but predicates, whose registers hold 0 or 1 at any width.
  return with_integer_type(as_bits(type), [&]<class T>(T) {
    return look_up<operations<std::conditional_t<sizeof(T) == 1, std::uint16_t, T>>>(name);
  });
}

Operation find_carry_operation(std::string_view name, Type type) {
  return with_integer_type(type, [&]<class T>(T) {
    if constexpr (sizeof(T) >= 4) return look_up<carry_operations<T>>(name);
    return Operation{};
  });
}

Handler load_handler(Type type, bool from_frame) {
  return with_integer_type(as_bits(type), [&]<class T>(T) -> Handler {
    return from_frame ? &load<T, true> : &load<T, false>;
  });
}

Handler store_handler(Type type, bool to_frame) {
  return with_integer_type(as_bits(type), [&]<class T>(T) -> Handler {
    return to_frame ? &store<T, true> : &store<T, false>;
  });
}

}  // namespace cubinet::detail::glue

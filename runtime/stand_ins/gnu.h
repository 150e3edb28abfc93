// GNU's built-in functions and attributes, as stand_ins/predefined.txt and rewrite/attributes.cpp
// rewrite them.
#pragma once

namespace __cubinet::gnu {

template <class Bits>
constexpr int ones(Bits bits) {
  if (!__builtin_is_constant_evaluated()) return sizeof(Bits) > 4 ? __popcll(bits) : __popc(bits);
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
}

template <class Bits>
constexpr int leading_zeros(Bits bits) {
  if (!__builtin_is_constant_evaluated()) return sizeof(Bits) > 4 ? __clzll(bits) : __clz(bits);
  int count = 8 * sizeof(Bits);
  for (; bits != 0; bits >>= 1) --count;
  return count;
}

template <class Bits>
constexpr int trailing_zeros(Bits bits) {
  return ones<Bits>(~bits & (bits - 1));
}

template <class Bits>
constexpr int first_one(Bits bits) {
  return bits == 0 ? 0 : trailing_zeros(bits) + 1;
}

template <class Bits>
constexpr Bits swapped(Bits bits) {
  Bits result = 0;
  for (unsigned byte = 0; byte < sizeof(Bits); ++byte, bits >>= 8)
    result = result << 8 | (bits & 255);
  return result;
}

template <char operation, class Left, class Right, class Result>
constexpr bool overflows(Left left, Right right, Result* result) {
  static_assert(sizeof(Left) <= 8 && sizeof(Right) <= 8 && sizeof(Result) <= 8,
                "cubinet does not support checking 128 bits for overflow");
  const unsigned __int128 wide = left;
  const __int128 exact = operation == '+'   ? wide + right
                         : operation == '-' ? wide - right
                                            : wide * right;
  *result = Result(exact);
  // Only a product of two huge unsigned numbers can wrap, and it then seems negative.
  return exact != *result || (operation == '*' && exact < 0 && left > 0 && right > 0);
}

template <class Call>
struct Cleanup {
  explicit Cleanup(Call given) : call(given) {}
  ~Cleanup() { call(); }
  Call call;
};

template <int size>
struct Mask;
#define __CUBINET_MASK(Type)  \
  template <>                 \
  struct Mask<sizeof(Type)> { \
    using type = Type;        \
  }
__CUBINET_MASK(signed char);
__CUBINET_MASK(short);
__CUBINET_MASK(int);
__CUBINET_MASK(int64_t);

#define __CUBINET_LANES(Result, expression)                   \
  Result result;                                              \
  for (int at = 0; at < count; ++at) result[at] = expression; \
  return result
#define __CUBINET_VECTOR_PREFIX(op) \
  Vector operator op() const { __CUBINET_LANES(Vector, op lanes[at]); }
#define __CUBINET_VECTOR_ARITHMETIC(op)                    \
  friend Vector operator op(Operand left, Operand right) { \
    __CUBINET_LANES(Vector, left[at] op right[at]);        \
  }                                                        \
  Vector& operator op## = (Operand right) { return *this = *this op right; }
#define __CUBINET_VECTOR_COMPARISON(op)                      \
  friend Truths operator op(Operand left, Operand right) {   \
    __CUBINET_LANES(Truths, left[at] op right[at] ? -1 : 0); \
  }

/// `Element __attribute__((vector_size(bytes)))`.
template <class Element, int bytes>
struct alignas(bytes) Vector {
  static constexpr int count = bytes / sizeof(Element);
  using Truths = Vector<typename Mask<sizeof(Element)>::type, bytes>;

  /// A vector, or a scalar that stands for each lane.
  struct Operand {
    Operand(const Vector& given) : vector(&given) {}
    Operand(Element given) : scalar(given) {}
    Element operator[](int at) const { return vector != nullptr ? (*vector)[at] : scalar; }
    const Vector* vector = nullptr;
    Element scalar{};
  };

  constexpr Element& operator[](int at) { return lanes[at]; }
  constexpr const Element& operator[](int at) const { return lanes[at]; }
  template <class Other>
  explicit operator Vector<Other, bytes>() const {
    Vector<Other, bytes> same;
    memcpy(&same, this, bytes);
    return same;
  }

  __CUBINET_VECTOR_PREFIX(+)
  __CUBINET_VECTOR_PREFIX(-)
  __CUBINET_VECTOR_PREFIX(~)
  __CUBINET_VECTOR_ARITHMETIC(+)
  __CUBINET_VECTOR_ARITHMETIC(-)
  __CUBINET_VECTOR_ARITHMETIC(*)
  __CUBINET_VECTOR_ARITHMETIC(/)
  __CUBINET_VECTOR_ARITHMETIC(%)
  __CUBINET_VECTOR_ARITHMETIC(&)
  __CUBINET_VECTOR_ARITHMETIC(|)
  __CUBINET_VECTOR_ARITHMETIC(^)
  __CUBINET_VECTOR_ARITHMETIC(<<)
  __CUBINET_VECTOR_ARITHMETIC(>>)
  __CUBINET_VECTOR_COMPARISON(==)
  __CUBINET_VECTOR_COMPARISON(!=)
  __CUBINET_VECTOR_COMPARISON(<)
  __CUBINET_VECTOR_COMPARISON(<=)
  __CUBINET_VECTOR_COMPARISON(>)
  __CUBINET_VECTOR_COMPARISON(>=)

  Element lanes[count];
};

}  // namespace __cubinet::gnu

// What the stand-ins use under both NVRTC and Clang.
#pragma once

// NVRTC lets a kernel call any function.
#ifdef __CUBINET_NATIVE
#define __CUBINET_BOTH_SIDES __attribute__((host, device))
#else
#define __CUBINET_BOTH_SIDES
#endif

#define __CUBINET_FLOAT_LIMITS(Type, bits, least, most, most_negative, step, tiniest, endless, \
                               not_a_number)                                                   \
  template <>                                                                                  \
  struct numeric_limits<Type> : __limits<Type, bits, sizeof(Type) * 8 - bits, true> {          \
    static constexpr Type min() noexcept { return least; }                                     \
    static constexpr Type max() noexcept { return most; }                                      \
    static constexpr Type lowest() noexcept { return most_negative; }                          \
    static constexpr Type epsilon() noexcept { return step; }                                  \
    static constexpr Type denorm_min() noexcept { return tiniest; }                            \
    static constexpr Type infinity() noexcept { return endless; }                              \
    static constexpr Type quiet_NaN() noexcept { return not_a_number; }                        \
  };

// Comparisons element by element, for a class with `begin()` and `end()`.
#define __CUBINET_COMPARE_ELEMENTS(Class)                                                      \
  friend constexpr bool operator==(const Class& left, const Class& right) {                    \
    return left.size() == right.size() && std::equal(left.begin(), left.end(), right.begin()); \
  }                                                                                            \
  friend constexpr bool operator<(const Class& left, const Class& right) {                     \
    return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end()); \
  }                                                                                            \
  __CUBINET_DERIVED_COMPARISONS(Class)

// The four comparisons that follow from `==` and `<`, as friends of a class.
#define __CUBINET_DERIVED_COMPARISONS(Class)                                                      \
  friend constexpr bool operator!=(const Class& left, const Class& right) {                       \
    return !(left == right);                                                                      \
  }                                                                                               \
  friend constexpr bool operator>(const Class& left, const Class& right) { return right < left; } \
  friend constexpr bool operator<=(const Class& left, const Class& right) {                       \
    return !(right < left);                                                                       \
  }                                                                                               \
  friend constexpr bool operator>=(const Class& left, const Class& right) {                       \
    return !(left < right);                                                                       \
  }

namespace __cubinet {

template <class Type>
struct Itself {
  using type = Type;
};

template <class To, class From>
inline To same_bits(From given) {
#ifdef __CUBINET_NATIVE
  return __builtin_bit_cast(To, given);
#else
  union {
    From from;
    To to;
  } both{given};
  return both.to;
#endif
}

}  // namespace __cubinet
